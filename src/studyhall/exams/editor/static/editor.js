// The paper being edited, and its three views: questions, YAML and import.

import { api, el } from "/static/web/kit.js";
import { markErrors } from "/static/exams/code_editor/code-editor.js";
import { codeBox } from "/static/exams/sitting/code-box.js";
import { jumpList } from "/static/exams/sitting/jump.js";
import { findingList } from "/static/exams/sitting/reading.js";
import { labelled, line, plusButton, prose, say } from "./fields.js";
import { KINDS } from "./kinds.js";
import { pointsByType } from "./points.js";
import { anchorOf, newQuestion, questionCard } from "./question.js";

const byId = (id) => document.getElementById(id);
const form = byId("view-questions");
const address = form.dataset.papers;
const yaml = codeBox(el("textarea", { rows: 24, "data-indent": 2, "aria-label": "YAML" }));
const showJumps = jumpList(byId("summary"), () => form.querySelectorAll("section"));
const notes = new WeakMap();
const causes = JSON.parse(byId("causes").textContent);
let paper = JSON.parse(byId("paper").textContent);
// Once students have seen the paper, a number or a letter is never used for anything else. Until then this is null.
const retired = JSON.parse(byId("retired").textContent);
const usedLetters = retired && new Map(Object.entries(retired).map(([id, options]) => [id, Object.keys(options)]));
for (const { id, options = {} } of retired ? paper.questions : []) usedLetters.set(id, [...(usedLetters.get(id) ?? []), ...Object.keys(options)]);
const removed = new Set();
let view = "questions";
let unsaved = false;
let yamlEdited = false;

function summarise() {
  const points = paper.questions.reduce((sum, question) => sum + (question.points ?? 0), 0);
  const summary = say("summary", { count: paper.questions.length, points: Number(points.toFixed(2)) });
  showJumps(summary, paper.questions.map(({ id, text }) => `${id}. ${text.replace(/(```|~~~).*/g, "").trim().slice(0, 30)}`));
}

function changed() {
  unsaved = true;
  summarise();
}

/** Answers are tied to ids, so only a paper that was never saved is numbered again. */
function rearrange(change) {
  const inOrder = !form.dataset.revision && paper.questions.every(({ id }, index) => id === String(index + 1));
  change();
  if (inOrder) paper.questions.forEach((question, index) => (question.id = String(index + 1)));
  changed();
  draw();
}

function move(index, step) {
  rearrange(() => paper.questions.splice(index + step, 0, ...paper.questions.splice(index, 1)));
  form.querySelectorAll("section")[index + step].querySelector(".paper-tools :enabled").focus();
}

function remove(index) {
  const { id, text } = paper.questions[index];
  if (text && !confirm(say("confirm_delete", { id }))) return;
  if (usedLetters?.has(id)) removed.add(id);
  rearrange(() => paper.questions.splice(index, 1));
}

function nextId() {
  const ids = [...paper.questions.map(({ id }) => id), ...(usedLetters?.keys() ?? [])];
  return String(Math.max(0, ...ids.map((id) => Number(id) || 0)) + 1);
}

function add(type) {
  rearrange(() => paper.questions.push(newQuestion(nextId(), type)));
  form.querySelector("section:last-of-type textarea").focus();
}

function showPoints() {
  form.querySelectorAll("[data-points]").forEach((input, index) => (input.value = paper.questions[index].points ?? ""));
}

function draw() {
  const editor = { questions: paper.questions, address, notes, causes, usedLetters, changed, move, remove };
  form.replaceChildren(
    el(
      "div",
      { class: "card stack" },
      labelled("title", line(paper, "title", { required: true, maxlength: 200 })),
      labelled("instructions", prose(paper, "instructions")),
      paper.questions.length > 1 && pointsByType(paper.questions, showPoints),
    ),
    ...paper.questions.map((question) => questionCard(question, editor)),
    el(
      "fieldset",
      { class: "row" },
      el("legend", {}, say("add")),
      [...KINDS].map(([type, { label }]) => plusButton(label, () => add(type))),
    ),
  );
  summarise();
}

function report(...parts) {
  byId("report").replaceChildren(...parts);
  byId("report").hidden = !parts.length;
  if (parts.length) scrollTo({ top: 0 });
}

const notice = (tone, ...content) => el("div", { class: `notice ${tone} as-typed`, role: tone === "bad" && "alert" }, ...content);
const noteView = ({ message, excerpt }) => notice("warn", message, excerpt && el("blockquote", {}, excerpt));
const isOnCard = (note, { to_check = [] }) => to_check.some(({ cause, excerpt = "" }) => note.message.endsWith(causes[cause]) && note.excerpt === excerpt);

async function readYaml() {
  if (!yamlEdited) return;
  const body = new FormData();
  body.append("file", new File([yaml.value], "paper.yaml"));
  ({ paper } = await api("POST", `${address}/import`, body));
  yamlEdited = false;
  draw();
}

async function show(next) {
  await readYaml();
  if (next === "yaml") ({ yaml: yaml.value } = await api("POST", `${address}/yaml`, { paper }));
  view = next;
  for (const tab of document.querySelectorAll("[data-view]")) {
    tab.setAttribute("aria-selected", tab.dataset.view === view);
    byId(`view-${tab.dataset.view}`).hidden = tab.dataset.view !== view;
  }
}

async function isComplete() {
  await readYaml();
  if (!form.checkValidity()) await show("questions");
  form.querySelector(":invalid:not(fieldset)")?.closest("details")?.setAttribute("open", "");
  return form.reportValidity();
}

async function check() {
  if (!(await isComplete())) return;
  const result = await api("POST", `${address}/check`, { paper });
  const solutions = result.solutions.map(({ question_id: id, passed, findings }) =>
    passed ? notice("ok", say("solution_passes", { id })) : notice("bad", say("solution_fails", { id }), findingList(findings)),
  );
  const untried = paper.questions.filter(({ tests, test_files = {}, solution }) => (tests?.length || Object.keys(test_files).length) && !solution?.trim());
  for (const { question_id: id, findings } of result.solutions) {
    const box = form.querySelectorAll("section")[paper.questions.findIndex((one) => one.id === id)]?.querySelector("[data-field=solution]");
    if (box) markErrors(box, findings.flatMap(({ places }) => places));
  }
  const parts = [...result.notes.map(noteView), ...solutions, ...untried.map(({ id }) => notice("warn", say("no_solution", { id })))];
  report(...(parts.length ? parts : [notice("ok", say("checked"))]));
}

/** Where the server cannot tell a reworded question from a new one, the teacher says which it is. */
async function send(reworded = []) {
  const revision = form.dataset.revision && Number(form.dataset.revision);
  try {
    return await api(...form.dataset.save.split(" "), { paper, revision, reworded });
  } catch (error) {
    const asking = { "exams.rewritten": "confirm_reworded", "exams.option_rewritten": "confirm_option" }[error.code];
    const id = asking && error.message.match(/“(.+?)”/)[1];
    if (!id || reworded.includes(id) || !confirm(say(asking, { id }))) throw error;
    return send([...reworded, id]);
  }
}

async function save() {
  if (!(await isComplete())) return;
  const heir = paper.questions.find(({ id }) => removed.has(id.trim()));
  if (heir) throw new Error(say("number_used", { id: heir.id, free: nextId() }));
  const { url } = await send();
  unsaved = false;
  location.assign(url);
}

async function takeImport({ paper: imported, notes: found }) {
  const ids = new Map(imported.questions.map((question) => [question.id, question]));
  for (const note of found.filter((note) => note.question_id)) {
    const question = ids.get(note.question_id);
    if (!isOnCard(note, question)) notes.set(question, [...(notes.get(question) ?? []), noteView(note)]);
  }
  const appended = paper.questions.length > 0 || usedLetters;
  for (const question of imported.questions) paper.questions.push(Object.assign(question, appended && { id: nextId() }));
  paper.title ||= imported.title;
  paper.instructions ||= imported.instructions;
  changed();
  draw();
  await show("questions");
  const flagged = new Set(found.filter((note) => note.question_id).map((note) => ids.get(note.question_id).id));
  const links = [...flagged].flatMap((id) => [" ", el("a", { href: `#${anchorOf(id)}` }, say("question", { id }))]);
  report(
    notice("info", say("imported", { count: imported.questions.length })),
    ...found.filter((note) => !note.question_id).map(noteView),
    ...(flagged.size ? [notice("warn", say("flagged"), links)] : []),
  );
}

function onClick(button, action) {
  button.addEventListener("click", async () => {
    if (button.hasAttribute("aria-busy")) return;
    button.setAttribute("aria-busy", "true");
    if (byId("report").querySelector("[role=alert]")) report();
    await action().catch((error) => report(notice("bad", error.message)));
    button.removeAttribute("aria-busy");
  });
}

byId("view-yaml").append(yaml, el("small", {}, say("tab_advice")));
yaml.addEventListener("input", () => (yamlEdited = unsaved = true));
form.addEventListener("input", changed);
form.addEventListener("submit", (event) => event.preventDefault());
byId("view-import").addEventListener("api:done", ({ detail }) => takeImport(detail));
for (const tab of document.querySelectorAll("[data-view]")) onClick(tab, () => show(tab.dataset.view));
onClick(byId("check"), check);
onClick(byId("save"), save);
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
draw();
byId(decodeURIComponent(location.hash.slice(1)))?.scrollIntoView();
