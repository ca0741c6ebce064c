// Copies the exam page's answer controls into the one field that the retry form sends.

import { answerEditor, markErrors } from "/static/exams/code_editor/code-editor.js";
import { hintButton } from "/static/exams/hints/hints.js";
import { answerIn } from "/static/exams/sitting/answer.js";
import { api } from "/static/web/kit.js";

const card = document.querySelector("[data-question]");
const form = document.getElementById("retry");

for (const box of card.querySelectorAll("[data-code]")) markErrors(answerEditor(box), JSON.parse(document.getElementById("errors").textContent));
for (const control of card.querySelectorAll("[data-trial]")) control.remove(); // checking runs every test
hintButton(card, (text) => api("POST", form.dataset.hintAddress, { text }));
form.addEventListener("submit", () => (form.elements.text.value = answerIn(card)));
