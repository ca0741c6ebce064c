// A list in the bar below a paper: closed it shows a summary, and open it leads to any question.

import { el } from "/static/web/kit.js";

/** Gives the function that fills it with the summary and a label for each of `cards()`. */
export function jumpList(select, cards) {
  select.addEventListener("change", () => {
    const card = cards()[select.selectedIndex - 1];
    select.selectedIndex = 0;
    card.tabIndex = -1;
    card.focus({ preventScroll: true });
    card.scrollIntoView();
  });
  return (summary, labels) => select.replaceChildren(...[summary, ...labels].map((label) => el("option", {}, label)));
}
