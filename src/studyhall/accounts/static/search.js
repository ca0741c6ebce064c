// Searches as one types. The server has the list, of which the page holds only a part.

import { send, toast } from "../web/kit.js";

const PAUSE = 250;
const timeFormat = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
let timer, searching;

async function search(words) {
  searching?.abort();
  searching = new AbortController();
  const address = location.pathname + (words ? `?${new URLSearchParams({ q: words })}` : "");
  const response = await send("GET", address, undefined, { signal: searching.signal });
  const found = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!found.querySelector("#pager")) return location.assign(address); // the login has ended
  for (const time of found.querySelectorAll("time")) time.textContent = timeFormat.format(new Date(time.dateTime));
  for (const part of ["tbody", "#pager"]) document.querySelector(part).replaceWith(found.querySelector(part));
  history.replaceState(null, "", address);
}

document.querySelector("[role=search] input").addEventListener("input", ({ target }) => {
  clearTimeout(timer);
  const report = (error) => error.name === "AbortError" || toast(error.message, "bad");
  timer = setTimeout(() => search(target.value.trim()).catch(report), PAUSE);
});
