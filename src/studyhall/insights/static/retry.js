// Copies the exam page's answer controls into the one field that the retry form sends, and keeps what is not sent yet.

import { answerEditor, markErrors } from "/static/exams/code_editor/code-editor.js";
import { hintButton } from "/static/exams/hints/hints.js";
import { answerIn, enter } from "/static/exams/sitting/answer.js";
import { kept } from "/static/web/kept.js";
import { api } from "/static/web/kit.js";

const card = document.querySelector("[data-question]");
const form = document.getElementById("retry");
const [name, checked] = [`retry:${form.dataset.api}`, answerIn(card)];
const typed = kept.get(name);

if (typed?.since === checked) enter(card, typed.text);
else kept.remove(name);
card.addEventListener("input", () => kept.set(name, { since: checked, text: answerIn(card) }));
for (const box of card.querySelectorAll("[data-code]")) markErrors(answerEditor(box), JSON.parse(document.getElementById("errors").textContent), checked);
for (const control of card.querySelectorAll("[data-trial]")) control.remove(); // checking runs every test
hintButton(card, (text) => api("POST", form.dataset.hintAddress, { text }));
form.addEventListener("submit", () => (form.elements.text.value = answerIn(card)));
