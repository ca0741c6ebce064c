// Copies the exam page's answer controls into the one field that the retry form sends.

import { answerIn } from "/static/exams/sitting/answer.js";
import { codeBox } from "/static/exams/sitting/code-box.js";

const card = document.querySelector("[data-question]");
const form = document.getElementById("retry");

card.querySelectorAll("[data-code]").forEach(codeBox);
card.querySelector("[data-run]")?.remove(); // checking runs every test
form.addEventListener("submit", () => (form.elements.text.value = answerIn(card)));
