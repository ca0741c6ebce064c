// The editor's offer of a model's rubric. As on the server, a draft belongs to a text and a reference.

import { api, el, icon, toast } from "/static/web/kit.js";
import { say } from "/static/exams/editor/fields.js";

const POLL_MILLISECONDS = 1500;
const { address, has_model: hasModel, offered } = JSON.parse(document.getElementById("rubric-drafts").textContent);
const keyOf = ({ text, reference }) => JSON.stringify([text.trim(), (reference ?? "").trim()]);
const drafts = new Map();
const painters = new WeakMap();
const repaint = () => document.querySelectorAll("[data-rubric-offer]").forEach((box) => painters.get(box)());

async function hold(key, draft) {
  drafts.set(key, draft);
  repaint();
  while (draft?.state === "waiting") {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    // A server that is restarting is waited for.
    const isRefusal = ({ status }) => status >= 400 && status < 500;
    const latest = await api("GET", `${address}/${draft.id}`).catch((error) => (isRefusal(error) ? undefined : draft));
    if (drafts.get(key) !== draft) return;
    if (latest?.state !== "waiting") return hold(key, latest);
  }
}

async function ask(question) {
  const { text, reference, points } = question;
  if (!text.trim()) throw new Error(say("rubric_needs_text"));
  hold(keyOf(question), await api("POST", address, { text, reference, points }));
}

async function dismiss(question, { id }) {
  const key = keyOf(question);
  await api("DELETE", `${address}/${id}`).catch((error) => error.status === 404 || Promise.reject(error));
  hold(key, undefined);
}

function button(name, action, symbol) {
  const onclick = () => Promise.resolve(action()).catch((error) => toast(error.message, "bad"));
  return el("button", { type: "button", class: "btn small", onclick }, symbol && icon(symbol), say(`rubric_${name}`));
}

function content(question, draft, redraw) {
  const asking = (name) => hasModel && button(name, () => ask(question), "spark");
  const notice = (tone, ...parts) => el("div", { class: `notice ${tone} stack tight` }, ...parts);
  const actions = (...more) => el("div", { class: "row" }, more, button("dismiss", () => dismiss(question, draft)));
  if (draft?.state === "waiting") return notice("info", say("rubric_waiting"), actions());
  if (draft?.state === "failed") return notice("warn", `${say("rubric_failed")} ${draft.error}`, actions(asking("again")));
  if (draft?.state !== "ready") return asking("ask");
  return notice(
    draft.caution ? "warn" : "info",
    el("b", {}, say("rubric_draft")),
    draft.caution && el("p", {}, draft.caution),
    el("ul", { class: "paper-draft" }, draft.rubric.map((item) => el("li", {}, say("rubric_line", item)))),
    el("small", {}, say("rubric_advice")),
    actions(button("take", () => redraw((question.rubric = structuredClone(draft.rubric))), "check")),
  );
}

/** For a question with no rubric. It changes only itself, so nothing that the teacher is typing is lost. */
export function rubricOffer(question, redraw) {
  const box = el("div", { "data-rubric-offer": true, "aria-live": "polite" });
  let shown = null;
  function paint() {
    const draft = drafts.get(keyOf(question));
    if (draft === shown) return;
    const hadFocus = box.contains(document.activeElement);
    const part = content(question, (shown = draft), redraw);
    box.replaceChildren(part || "");
    box.hidden = !part;
    if (hadFocus) box.querySelector("button")?.focus();
  }
  painters.set(box, paint);
  paint();
  return box;
}

for (const draft of offered) hold(keyOf(draft), draft);
document.addEventListener("input", repaint);
