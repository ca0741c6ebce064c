// What was read from a sheet, and what a test run found.

import { el, icon, t } from "/static/web/kit.js";

const LOOKS = { met: ["ok", "check"], missed: ["bad", "close"], partial: ["warn", "alert"], warning: ["warn", "alert"], note: ["info", "info"] };
const listing = (text) => el("pre", { tabindex: 0 }, el("code", {}, text));

/** display/templates/parts.html draws the same. */
function rowTable({ caption, columns, rows, marked, more }) {
  const sign = (at) => marked.length > 0 && el("td", {}, marked.includes(at) && el("b", { role: "img", "aria-label": t("exams.js_code_row_differs") }, "≠"));
  const cell = (value) => el("td", {}, value ?? el("i", { class: "null" }, "NULL"));
  const head = el("thead", {}, el("tr", {}, sign(-1), columns.map((name) => el("th", {}, name))));
  const body = el("tbody", {}, rows.map((row, at) => el("tr", { class: marked.includes(at) && "differs" }, sign(at), row.map(cell))));
  const note = more ? t("exams.js_code_more_rows", { count: more }) : !rows.length && t("exams.js_code_no_rows");
  return el("figure", {}, el("figcaption", {}, caption), el("div", { tabindex: 0 }, el("table", {}, head, body)), note && el("small", {}, note));
}

const fileView = ({ name, text }) => el("figure", { class: "program-file" }, el("figcaption", {}, icon("file"), " ", name), listing(text));

export function findingList(findings) {
  const item = ({ outcome, message, detail, tables = [] }) => {
    const [tone, symbol] = LOOKS[outcome];
    const below = tables.length ? el("div", { class: "row-tables" }, tables.map(rowTable)) : detail ? listing(detail) : null;
    return el("div", { class: `stack tight ${tone}` }, el("p", { class: "toned" }, icon(symbol), " ", message), below);
  };
  return el("div", { class: "stack tight" }, findings.map(item));
}

function answerView({ question_id, is_code, text, files, original, repairs, doubts, pictures, replaces }) {
  const warnings = [...(replaces ? [t("exams.js_sit_replaces_answer")] : []), ...doubts];
  const notes = [...warnings.map((message) => ({ outcome: "warning", message })), ...repairs.map((message) => ({ outcome: "note", message }))];
  const shown = files.length ? files.map(fileView) : is_code ? listing(text) : el("p", { class: "as-typed" }, text);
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
