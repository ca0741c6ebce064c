/** What is entered in a question's card, as the text that the graders read. */
export function answerIn(card) {
  const picked = [...card.querySelectorAll("input:checked")].map(({ value }) => value).join(",");
  return picked || [...card.querySelectorAll("textarea, input:not([name])")].map(({ value }) => value).join("\n");
}
