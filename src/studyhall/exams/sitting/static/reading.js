// What was read from a sheet, and what a test run found.

import { el, icon, t } from "/static/web/kit.js";

const LOOKS = { met: ["ok", "check"], missed: ["bad", "close"], partial: ["warn", "alert"], warning: ["warn", "alert"], note: ["info", "info"] };
const listing = (text) => el("pre", { tabindex: 0 }, el("code", {}, text));

export function findingList(findings) {
  const item = ({ outcome, message, detail }) => {
    const [tone, symbol] = LOOKS[outcome];
    return el("div", { class: `stack tight ${tone}` }, el("p", { class: "toned" }, icon(symbol), " ", message), detail ? listing(detail) : null);
  };
  return el("div", { class: "stack tight" }, findings.map(item));
}

function answerView({ question_id, is_code, text, original, repairs, doubts, pictures }) {
  const notes = [...doubts.map((message) => ({ outcome: "warning", message })), ...repairs.map((message) => ({ outcome: "note", message }))];
  const shown = is_code ? listing(text) : el("p", { class: "as-typed" }, text);
  return [
    el("dt", {}, question_id),
    el(
      "dd",
      { class: "stack tight" },
      text.trim() ? shown : !doubts.length && el("p", { class: "muted" }, t("exams.js_sit_unanswered")),
      pictures.map((src) => el("img", { src, alt: t("exams.js_paper_picture"), class: "paper-picture" })),
      notes.length > 0 && findingList(notes),
      original && el("details", {}, el("summary", {}, t("exams.js_sit_original")), listing(original)),
    ),
  ];
}

export function sheetView({ answers, unassigned }) {
  const stray = unassigned.map((text) => el("blockquote", { class: "as-typed" }, text));
  return el(
    "div",
    { class: "stack" },
    el("dl", { class: "paper-reading" }, answers.flatMap(answerView)),
    stray.length > 0 && el("div", { class: "notice warn" }, t("exams.js_sit_unassigned"), stray),
  );
}
