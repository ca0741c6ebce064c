const boxes = (card) => [...card.querySelectorAll("textarea, input:not([name])")].filter((box) => !box.closest(".code-editor, [data-trial]"));

/** What is entered in a question's card, as the text that the graders read. */
export function answerIn(card) {
  const picked = [...card.querySelectorAll("input:checked")].map(({ value }) => value).join(",");
  return picked || boxes(card).map(({ value }) => value).join("\n");
}

/** The reverse. */
export function enter(card, text) {
  for (const choice of card.querySelectorAll("input[name]")) choice.checked = text.split(",").includes(choice.value);
  for (const [index, box] of boxes(card).entries()) {
    box.value = box.tagName === "TEXTAREA" ? text : (text.split("\n")[index] ?? "");
    box.dispatchEvent(new Event("code:set"));
  }
}
