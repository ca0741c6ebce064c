// One question's card in the editor.

import { api, el, toast } from "/static/web/kit.js";
import { addButton, amount, choose, iconButton, labelled, line, list, prose, say } from "./fields.js";
import { KINDS, kindOf } from "./kinds.js";

export const anchorOf = (id) => `question-${id}`;
export const newQuestion = (id, type) => ({ id, type, text: "", points: 1, ...structuredClone(kindOf(type).fresh) });

/** Keeps whatever the new type has a place for. A model answer that must now be exact is to be checked. */
function retyped(question, type) {
  const { id, text, points, tags, pictures, explanation } = question;
  const to_check = (question.to_check ?? []).filter(({ cause }) => cause !== "carried_key");
  const changed = { ...newQuestion(id, type), text, points, tags, pictures, explanation, to_check };
  const [from, to] = [kindOf(question.type), kindOf(type)];
  if (from.model_answer && to.model_answer) changed[to.model_answer] = question[from.model_answer];
  const isExact = to.fields.some(({ name, control }) => name === to.model_answer && control === "listing");
  if (isExact && changed[to.model_answer]?.trim()) to_check.push({ cause: "carried_key" });
  to.inherit?.(changed, question);
  return changed;
}

function pictures(question, address, redraw) {
  async function add({ target }) {
    const body = new FormData();
    body.append("file", target.files[0]);
    try {
      const { picture } = await api("POST", `${address}/picture`, body);
      redraw((question.pictures = [...(question.pictures ?? []), picture]));
    } catch (error) {
      toast(error.message, "bad");
    }
  }
  const picker = el("input", { type: "file", accept: "image/*", hidden: true, onchange: add });
  const shown = (question.pictures ?? []).map((src, index) =>
    el(
      "div",
      { class: "paper-row" },
      el("img", { src, alt: say("picture"), class: "paper-picture" }),
      iconButton("close", "remove", () => redraw(question.pictures.splice(index, 1))),
    ),
  );
  return el("div", { class: "row" }, shown, picker, addButton("add_picture", () => picker.click()));
}

function doubts(question, editor, redraw) {
  if (!question.to_check?.length) return [];
  const reason = ({ cause, excerpt }) => el("div", {}, editor.causes[cause], excerpt && el("blockquote", { class: "as-typed" }, excerpt));
  const button = el("button", { type: "button", class: "btn small", onclick: () => redraw(delete question.to_check) }, say("mark_checked"));
  return el("div", { class: "notice warn stack tight" }, el("b", {}, say("unchecked")), question.to_check.map(reason), el("div", {}, button));
}

/**
 * `editor` gives the paper's `questions`, the `notes` on them, their `usedLetters`, the wording of the `causes` to check one,
 * and `changed`, `move` and `remove`.
 */
export function questionCard(question, editor) {
  const index = editor.questions.indexOf(question);
  const { controls, settings } = kindOf(question.type);
  const types = Object.fromEntries([...KINDS.keys(), question.type].map((type) => [type, kindOf(type).label]));

  function redraw(next = question) {
    const focusable = (root) => [...root.querySelectorAll("input, select, textarea, button")].filter((one) => !one.closest(".code-editor"));
    const place = focusable(card).indexOf(document.activeElement);
    editor.questions[index] = next;
    const fresh = questionCard(next, editor);
    card.replaceWith(fresh);
    focusable(fresh)[place]?.focus();
    editor.changed();
  }
  const again = () => redraw();

  const card = el(
    "section",
    { id: anchorOf(question.id), class: "card stack", "aria-label": say("question", { id: question.id }) },
    el(
      "div",
      { class: "row bottom" },
      labelled("id", line(question, "id", { required: true, maxlength: 40 }), "brief"),
      labelled("type", choose(types, question.type, (type) => redraw(retyped(question, type)))),
      labelled("points", amount(question, "points", { required: true, "data-points": true }), "brief"),
      el(
        "div",
        { class: "row end grow paper-tools" },
        iconButton("up", "up", () => editor.move(index, -1), index === 0),
        iconButton("down", "down", () => editor.move(index, 1), index === editor.questions.length - 1),
        iconButton("trash", "delete", () => editor.remove(index)),
      ),
    ),
    doubts(question, editor, again),
    editor.notes.get(question) ?? [],
    labelled("text", prose(question, "text", { required: true })),
    pictures(question, editor.address, again),
    controls(question, again, editor.usedLetters?.get(question.id)),
    el(
      "details",
      {},
      el("summary", {}, say("more")),
      el(
        "div",
        { class: "stack" },
        labelled("tags", list(el("input"), question, "tags", /[,，、;；]/, ", ")),
        labelled("explanation", prose(question, "explanation")),
        settings?.(question) ?? [],
      ),
    ),
  );
  return card;
}
