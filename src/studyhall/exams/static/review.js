// The review queue, by keyboard. Each card is a form that marks one group of alike answers.
// Those that the caller may only read are no forms, and the keys pass them by.

import { api, el, icon, isPlainEnter, t, watchJob } from "/static/web/kit.js";
import { refreshSoon } from "./review-refresh.js";

const queue = document.getElementById("queue");
const cards = () => [...queue.querySelectorAll("form")];
const beside = (card, step) => cards()[cards().indexOf(card) + step];
const members = (card) => [...card.querySelectorAll("[data-answer]")];
// On a phone, focus would raise the keyboard over the answer.
const hasKeyboard = matchMedia("(hover: hover)").matches;
let saving = 0;

function moveTo(card) {
  if (hasKeyboard) return focusCard(card);
  document.activeElement.blur();
  card.scrollIntoView();
}

function focusCard(card) {
  if (!card) return;
  card.elements.score.focus({ preventScroll: true });
  card.elements.score.select();
  card.scrollIntoView({ block: "nearest" });
}

function showFailure(card, text) {
  Object.assign(card.querySelector("[role=alert]"), { textContent: text, hidden: !text });
  if (text) focusCard(card);
}

/** Moves on at once, so that a fast typist's next mark lands in the next card, and comes back on failure. */
async function save(card) {
  const score = card.elements.score.value.normalize("NFKC").trim().replace(/[,。]/, ".");
  if (!/^(\d+\.?\d*|\.\d+)$/.test(score) || Number(score) > Number(card.dataset.max)) {
    return showFailure(card, t("exams.js_bad_score", { max: Number(card.dataset.max) }));
  }
  const chosen = members(card).filter((box) => box.checked);
  if (!chosen.length) return showFailure(card, t("exams.js_nobody_chosen"));
  const answers = Object.fromEntries(chosen.map((box) => [box.dataset.answer, Number(box.dataset.version)]));
  showFailure(card, "");
  card.dataset.touched = "";
  if (beside(card, 1)) moveTo(beside(card, 1));
  saving += 1;
  try {
    const mark = { answers, score, comment: card.elements.comment.value };
    const saved = await api("POST", `${queue.dataset.exam}/${queue.dataset.saves}`, mark);
    noteVersions(card, saved.versions);
    showSaved(card, chosen);
    refreshSoon(); // a mark withdraws sureness at once, and the job then redrafts
    if (saved.job_id) watchJob(saved.job_id).then(refreshSoon);
  } catch (error) {
    if (error.code === "exams.answer_changed") {
      sessionStorage.setItem("toast", error.message);
      setTimeout(() => location.reload());
    } else if (error.status === 409) {
      await catchUp(card);
    }
    showFailure(card, error.message);
  } finally {
    saving -= 1;
  }
}

function showSaved(card, chosen) {
  const left = members(card).filter((box) => !chosen.includes(box) && !("saved" in box.dataset));
  for (const box of chosen) box.dataset.saved = "";
  if (left.length) {
    // Those that were left out of the group take the next mark.
    for (const box of members(card)) box.checked = left.includes(box);
    focusCard(card);
  } else if (!beside(card, 1) && card.contains(document.activeElement)) {
    document.getElementById("onward").focus();
  }
  const text = left.length ? t("exams.js_left_in_group", { count: left.length }) : t("exams.js_saved");
  card.querySelector("[data-status]").replaceChildren(el("span", { class: "badge ok" }, icon("check"), text));
}

function noteVersions(card, versions) {
  for (const box of members(card)) box.dataset.version = versions[box.dataset.answer] ?? box.dataset.version;
}

/** The teacher has now been told of the other mark, so saving again replaces it. */
async function catchUp(card) {
  const address = `${queue.dataset.exam}/review?question_id=${encodeURIComponent(card.dataset.question)}&appeals=${queue.dataset.saves !== "marks"}`;
  const answers = (await api("GET", address).catch(() => [])).flat();
  noteVersions(card, Object.fromEntries(answers.map((answer) => [answer.id, answer.version])));
}

function give(card, score) {
  card.elements.score.value = Number(score);
  save(card);
}

const shortcuts = {
  j: (card) => focusCard(beside(card, 1)),
  k: (card) => focusCard(beside(card, -1)),
  c: (card) => card.elements.comment.focus(),
  f: (card) => give(card, card.dataset.max),
  n: () => document.querySelector(".picker [aria-current] + a")?.click(),
  p: () => document.querySelector(".picker [aria-current]")?.previousElementSibling?.click(),
};
Object.assign(shortcuts, { arrowdown: shortcuts.j, arrowup: shortcuts.k });

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const card = event.target.closest("form.review") ?? cards().findLast((one) => "touched" in one.dataset) ?? cards()[0];
  if (event.target.name === "comment") {
    if (event.key === "Escape") focusCard(card);
    if (!isPlainEnter(event)) return;
    event.preventDefault();
    return save(card);
  }
  const shortcut = shortcuts[event.key.toLowerCase()];
  if (!card || !shortcut || (event.key.toLowerCase() === "f" && !card.contains(event.target))) return;
  event.preventDefault();
  shortcut(card);
});

queue.addEventListener("submit", (event) => {
  event.preventDefault();
  save(event.target);
});
queue.addEventListener("click", ({ target }) => target.dataset.gives && give(target.form, target.dataset.gives));
queue.addEventListener("input", ({ target }) => (target.form.dataset.touched = ""));
document.addEventListener("job:done", () => (queue.querySelector("[data-touched]") ? refreshSoon() : location.reload()));
addEventListener("beforeunload", (event) => saving && event.preventDefault());

document.querySelector(".picker [aria-current]")?.scrollIntoView({ block: "nearest" });
if (hasKeyboard) focusCard(cards()[0]);
