// A row of the keys that a phone's keyboard hides or lacks.

import { el, t } from "/static/web/kit.js";
import { indentLess, undo } from "./codemirror.js";
import { indent, type } from "./pane.js";

const SYMBOLS = { python: `():="'[]_#{}<>+-*/`, sql: `*,()='<>;._%` };
const OF_C = `(){};="'[]<>+-*/&|!#%\\`;

export function phoneKeys(view, language) {
  function key(face, act, label) {
    const onclick = () => {
      act(view);
      view.focus();
    };
    // Taking the focus would put the keyboard away.
    const onmousedown = (event) => event.preventDefault();
    return el("button", { type: "button", tabindex: -1, "aria-label": label, onclick, onmousedown }, face);
  }
  return el(
    "div",
    { class: "code-keys" },
    key("⇥", indent, t("exams.js_code_indent")),
    key("⇤", indentLess, t("exams.js_code_outdent")),
    key("↶", undo, t("exams.js_code_undo")),
    [...(SYMBOLS[language] ?? OF_C)].map((symbol) => key(symbol, () => type(view, symbol))),
  );
}
