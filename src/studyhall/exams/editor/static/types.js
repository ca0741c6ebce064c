// For each type of question: its fields when new, and the controls for them.

import { el } from "/static/web/kit.js";
import { addButton, amount, choose, code, iconButton, labelled, list, prose, rows, say, tick } from "./fields.js";

const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
const LANGUAGES = { python: "Python", c: "C", cpp: "C++", java: "Java" };
const emptyOptions = () => ({ A: "", B: "", C: "", D: "" });
let groups = 0;

/** With `used`, the letters that students have seen, no option changes its letter or takes another's. */
function choices(question, redraw, used) {
  const several = question.type === "multiple";
  const name = `key-${groups++}`;
  const key = () => [question.answer ?? []].flat();
  const setKey = (letters) => (question.answer = several ? letters.sort() : (letters[0] ?? null));
  const letters = Object.keys(question.options);

  function remove(gone) {
    const kept = letters.filter((letter) => letter !== gone);
    const place = (letter) => (used ? letter : LETTERS[kept.indexOf(letter)]);
    setKey(key().filter((letter) => letter !== gone).map(place));
    question.options = Object.fromEntries(kept.map((letter) => [place(letter), question.options[letter]]));
    redraw();
  }

  function option(letter) {
    const others = () => (several ? key().filter((other) => other !== letter) : []);
    const mark = el("input", {
      type: several ? "checkbox" : "radio",
      name,
      checked: key().includes(letter),
      "aria-label": say("is_right", { letter }),
      onchange: ({ target }) => setKey(target.checked ? [...others(), letter] : others()),
    });
    const wording = prose(question.options, letter, { rows: 1, required: true, "aria-label": say("option", { letter }) });
    const button = iconButton("close", "remove", () => remove(letter), letters.length < 3);
    return el("div", { class: "paper-row" }, el("label", { class: "check" }, mark, el("b", {}, letter)), wording, button);
  }

  const free = LETTERS.find((letter) => !letters.includes(letter) && !used?.includes(letter));
  return [
    el("fieldset", { class: "stack tight" }, el("legend", {}, say("options")), letters.map(option)),
    el(
      "div",
      { class: "row between" },
      free && addButton("add_option", () => redraw((question.options[free] = ""))),
      several && tick("partial_options", question, "partial_credit"),
    ),
  ];
}

function verdict(question) {
  const values = { null: say("no_key"), true: say("true"), false: say("false") };
  return labelled("answer", choose(values, String(question.answer), (value) => (question.answer = JSON.parse(value))));
}

function blanks(question, redraw) {
  const { answer, weights = [], tolerances = [] } = question;
  const count = Math.max(answer.length, weights.length, tolerances.length);
  const gaps = Array.from({ length: count }, (_, at) => ({ accepted: answer[at] ?? [], weight: weights[at], tolerance: tolerances[at] }));
  const keyless = !answer.length && count > 0;

  /** The paper has a list for each field, in which a blank has the same place. */
  function store() {
    const column = (key, usual) => (gaps.some((gap) => (gap[key] ?? usual) !== usual) ? gaps.map((gap) => gap[key] ?? usual) : undefined);
    question.answer = keyless && gaps.every((gap) => !gap.accepted.length) ? [] : gaps.map((gap) => gap.accepted);
    question.weights = column("weight", 1);
    question.tolerances = column("tolerance", 0);
  }

  const cells = (gap, index) => [
    el(
      "label",
      { class: "field grow" },
      el("span", {}, say("accepted", { number: index + 1 })),
      list(el("textarea", { rows: 1, class: "growing mono", required: !keyless }), gap, "accepted", "\n", "\n"),
    ),
    labelled("weight", amount(gap, "weight", { placeholder: 1 }), "brief"),
    labelled("tolerance", amount(gap, "tolerance", { placeholder: 0 }), "paper-share"),
  ];
  const gapRows = rows(gaps, "add_blank", () => ({ accepted: [] }), cells, () => redraw(store()));
  gapRows.addEventListener("input", store);
  const cases = { undefined: say("case_review"), true: say("case_counts"), false: say("case_ignored") };
  const setCase = (value) => (question.case_sensitive = { true: true, false: false }[value]);
  return [
    el("small", {}, say("blank_advice")),
    gapRows,
    labelled("case", choose(cases, String(question.case_sensitive), setCase)),
    tick("any_order", question, "any_order"),
  ];
}

function short(question, redraw) {
  const point = (item) => [
    labelled("point", prose(item, "point", { rows: 1, required: true }), "grow"),
    labelled("points", amount(item, "points", { required: true }), "brief"),
  ];
  return [
    labelled("reference", prose(question, "reference")),
    rows((question.rubric ??= []), "add_point", () => ({ point: "", points: 1 }), point, redraw),
  ];
}

function fieldsOf(test) {
  if ("call" in test) return ["call", ...(test.input ? ["input"] : []), "expect"];
  return [...("code" in test ? ["code"] : []), "input", "output"];
}

function program(question, redraw) {
  const tests = (question.tests ??= []);
  const box = (test, key) => labelled(key, prose(test, key, { rows: 1, class: "growing mono", spellcheck: "false" }), "grow");
  const test = (item) => [
    ...fieldsOf(item).map((key) => box(item, key)),
    labelled("weight", amount(item, "weight", { placeholder: 1 }), "brief"),
    tick("hidden", item, "hidden"),
  ];
  const testRows = rows(tests, "add_test", () => ({ input: "", output: "" }), test, redraw);
  if (question.language === "python") {
    testRows.lastChild.append(
      " ",
      addButton("add_call", () => redraw(tests.push({ call: "", expect: "" }))),
      " ",
      addButton("add_code", () => redraw(tests.push({ code: "", input: "", output: "" }))),
    );
  }
  return [
    labelled("language", choose(LANGUAGES, question.language, (value) => redraw((question.language = value)))),
    testRows,
    labelled("forbidden", list(el("input", { class: "mono", placeholder: "sort, sorted" }), question, "forbidden", /[\s,，、;；]+/, ", ")),
    labelled("solution", code(question, "solution")),
  ];
}

function programSettings(question) {
  return [
    labelled("starter", code(question, "starter")),
    labelled("setup", code(question, "setup")),
    el(
      "div",
      { class: "row" },
      labelled("time_limit", amount(question, "time_limit", { max: 60 }), "grow"),
      labelled("memory_limit", amount(question, "memory_limit", { min: 16, max: 4096, step: 1 }), "grow"),
    ),
    labelled("compiler_flags", list(el("input", { class: "mono" }), question, "compiler_flags", /\s+/, " ")),
    tick("partial_tests", question, "partial_credit", true),
    tick("exact", question, "exact"),
  ];
}

export const TYPES = {
  single: { fresh: () => ({ options: emptyOptions(), answer: null }), controls: choices },
  multiple: { fresh: () => ({ options: emptyOptions(), answer: [] }), controls: choices },
  true_false: { fresh: () => ({ answer: null }), controls: verdict },
  blank: { fresh: () => ({ answer: [[]] }), controls: blanks },
  short: { fresh: () => ({}), controls: short },
  code: { fresh: () => ({ language: "python" }), controls: program, settings: programSettings },
};
