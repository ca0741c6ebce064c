// The interview room. It draws whatever the server last said, so a reload or a second window shows the same.

import { kept } from "/static/web/kept.js";
import { api, el, isPlainEnter, t, toast } from "/static/web/kit.js";

const [talk, form, over, fallback, earlier] = ["talk", "reply", "over", "fallback", "earlier"].map((id) => document.getElementById(id));
const box = form.elements.text;
let interview = JSON.parse(talk.dataset.interview);
const address = `/api/v1/interviews/${interview.id}`;
const draftName = `interview:${interview.id}`;
let draft = kept.get(draftName) ?? { text: "", turn: interview.turn };
box.value = draft.text;

/** A draft names the turn that it answers, by which it is recognised if only the server's reply was lost. */
function keep(text) {
  draft = { text, turn: interview.turn };
  if (text) kept.set(draftName, draft);
  else kept.remove(draftName);
  earlier.hidden = true;
}

function clearBox() {
  box.value = "";
  keep("");
}

function checkDraft() {
  if (!draft.text) return;
  const since = interview.turns.slice(draft.turn - 1);
  if (interview.stage === "finished" || since.some(({ answer }) => answer && answer === draft.text.trim())) clearBox();
  else earlier.hidden = !since.some(({ action }) => action && action !== "repeat");
}

// A question on a project puts the names from its code between backticks.
const withCode = (text) => text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? el("code", {}, part) : part));

function bubble(who, text) {
  return el("div", { class: `speech ${who}` }, el("small", {}, t(`interviews.js_${who}`)), el("p", { class: "as-typed" }, ...withCode(text)));
}

const own = (action, text) => bubble("you", text || t(`interviews.js_${action}`));

function append(...bubbles) {
  talk.append(...bubbles);
  scrollTo(0, document.body.scrollHeight);
}

function draw() {
  checkDraft();
  const finished = interview.stage === "finished";
  [form.hidden, over.hidden, fallback.hidden] = [finished, !finished, !interview.fallback_used];
  for (const step of document.querySelectorAll("[data-stage]")) step.ariaCurrent = step.dataset.stage === interview.stage ? "step" : null;
  const all = interview.turns.flatMap((turn) => [bubble("interviewer", turn.interviewer), turn.action ? own(turn.action, turn.answer) : []].flat());
  append(...all.slice(talk.children.length)); // only what is new, so that a screen reader says only that
  (finished ? over.firstElementChild : box).focus({ preventScroll: true });
}

async function say(action) {
  const text = action === "answer" ? box.value.trim() : "";
  if (form.ariaBusy || (action === "answer" && !text)) return;
  if (action === "end" && !confirm(t("interviews.js_confirm_end"))) return;
  const waiting = [own(action, text), el("small", {}, t("interviews.js_thinking"))];
  append(...waiting);
  form.ariaBusy = "true";
  box.readOnly = true;
  try {
    interview = await api("POST", `${address}/messages`, { action, text, turn: interview.turn });
    if (action !== "repeat") clearBox();
  } catch (error) {
    toast(error.message, "bad");
    if (error.status === 409) interview = await api("GET", address).catch(() => interview);
  }
  for (const note of waiting) note.remove();
  form.ariaBusy = null;
  box.readOnly = false;
  draw();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  say("answer");
});
form.addEventListener("click", ({ target }) => target.dataset.action && say(target.dataset.action));
box.addEventListener("input", () => keep(box.value));
box.addEventListener("keydown", (event) => {
  if (!isPlainEnter(event)) return;
  event.preventDefault();
  say("answer");
});
history.scrollRestoration = "manual"; // or a reload would leave the latest question behind the box
draw();
