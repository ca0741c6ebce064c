// A code question's buttons that run the visible tests, or the program on the student's own input.

import { el, toast } from "/static/web/kit.js";
import { markErrors } from "/static/exams/code_editor/code-editor.js";
import { findingList } from "./reading.js";

/** `ask(text, input)` gives the findings. With no input, it runs the tests. */
export function trialButtons(card, ask) {
  const [box, shown, own] = ["[data-code]", "[data-findings]", "[data-own-input]"].map((part) => card.querySelector(part));

  async function run(button, input) {
    if (card.querySelector(":is([data-run], [data-run-own])[aria-busy]")) return;
    const [text, bar] = [box.value, el("progress")];
    button.setAttribute("aria-busy", "true");
    shown.replaceChildren(bar);
    markErrors(box, []);
    try {
      const findings = await ask(text, input);
      shown.append(findingList(findings));
      markErrors(box, findings.flatMap(({ places }) => places), text);
    } catch (error) {
      toast(error.message, "bad");
    }
    bar.remove();
    button.removeAttribute("aria-busy");
  }

  own?.addEventListener("input", (event) => event.stopPropagation()); // it is no part of the answer
  card.querySelector("[data-run]")?.addEventListener("click", ({ currentTarget }) => run(currentTarget));
  card.querySelector("[data-run-own]")?.addEventListener("click", ({ currentTarget }) => run(currentTarget, own?.value ?? ""));
}
