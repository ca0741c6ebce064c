// The editor's controls for a program's language, tests, files and limits. A language shows only those that it uses.

import { el } from "/static/web/kit.js";
import { amount, bound, choose, labelled, list, say, tick, widgets } from "/static/exams/editor/fields.js";
import { filesField, programField } from "/static/exams/editor/programs.js";
import { testList } from "./code-tests.js";

const LANGUAGES = { python: "Python", c: "C", cpp: "C++", java: "Java", javascript: "JavaScript", sql: "SQL" };
const DIALECTS = { sqlite: "SQLite", mysql: "MySQL", postgresql: "PostgreSQL" };
const CHECKER_LANGUAGES = { python: "Python", c: "C", cpp: "C++", java: "Java" };
const TEST_FILE_NAMES = { python: "test_answer.py", java: "AnswerTest.java" };

const hasAny = (files) => Object.keys(files ?? {}).length > 0;
const row = (...fields) => el("div", { class: "row bottom paper-fields" }, fields);
const folded = (name, isOpen, ...parts) => el("details", { open: isOpen }, el("summary", {}, say(name)), el("div", { class: "stack" }, parts));

function source(name, question, key, isOneFile) {
  const options = {
    language: question.language,
    dialect: question.dialect,
    isOneFile,
    get answerFile() {
      return question.answer_file;
    },
  };
  return programField(name, question, key, options);
}

function files(question) {
  const example = TEST_FILE_NAMES[question.language];
  const suites = (example || hasAny(question.test_files)) && filesField("test_files", question, "test_files", { example, visibleKey: "visible_test_files" });
  const given = filesField("files", question, "files", { example: "data.txt" });
  return folded(suites ? "all_files" : "given_files", hasAny(question.test_files) || hasAny(question.files), suites, given);
}

function controls(question, redraw) {
  const isSql = question.language === "sql";
  const languages = row(
    labelled("language", choose(LANGUAGES, question.language, (value) => redraw((question.language = value))), "grow"),
    isSql && labelled("dialect", choose(DIALECTS, question.dialect, (value) => redraw((question.dialect = value))), "grow"),
  );
  const names = el("input", { class: "mono", placeholder: isSql ? "JOIN, DISTINCT" : "sort, sorted" });
  const forbidden = labelled("forbidden", list(names, question, "forbidden", /[\s,，、;；]+/, ", "));
  const hasFiles = !isSql || hasAny(question.test_files) || hasAny(question.files);
  const parts = isSql
    ? [source("sql_setup", question, "setup"), source("sql_solution", question, "solution"), testList(question), hasFiles && files(question), forbidden]
    : [testList(question), files(question), forbidden, source("solution", question, "solution")];
  return [languages, ...parts];
}

/** An emptied checker leaves the paper, and gets back all its fields if it is filled again. */
function checker(question) {
  const kept = question.checker ?? { source: "" };
  const editor = () => programField("checker_source", kept, "source", { language: kept.language ?? "python", isOneFile: true });
  const language = choose(CHECKER_LANGUAGES, kept.language, (value) => {
    kept.language = value;
    part.lastChild.lastChild.replaceWith(editor());
  });
  const part = folded("checker", Boolean(question.checker), labelled("checker_language", language), editor());
  part.addEventListener("input", () => (question.checker = kept.source.trim() ? kept : undefined));
  return part;
}

function comparison(question) {
  const hasOutput = question.language !== "sql";
  const ways = Object.fromEntries(["lines", "tokens", "exact"].map((way) => [way, say(`compare_${way}`)]));
  return [
    row(
      hasOutput && labelled("compare", choose(ways, question.compare, (value) => (question.compare = value)), "grow"),
      labelled("number_tolerance", amount(question, "tolerance", { max: 1e9 }), "grow"),
    ),
    tick("ignore_case", question, "ignore_case"),
    hasOutput && checker(question),
  ];
}

function settings(question) {
  const name = (key) => labelled(key, bound(el("input", { class: "mono", autocapitalize: "off" }), question, key, (text) => text.trim() || undefined), "grow");
  const hasFlags = ["c", "cpp", "java"].includes(question.language) || question.compiler_flags?.length > 0;
  const ofPrograms = () => [
    source("setup", question, "setup", true),
    row(name("answer_file"), name("reads"), name("writes")),
    hasFlags && labelled("compiler_flags", list(el("input", { class: "mono" }), question, "compiler_flags", /\s+/, " ")),
  ];
  return [
    source("starter", question, "starter"),
    ...(question.language === "sql" ? [] : ofPrograms()),
    ...comparison(question),
    row(
      labelled("time_limit", amount(question, "time_limit", { max: 60 }), "grow"),
      labelled("memory_limit", amount(question, "memory_limit", { min: 16, max: 4096, step: 1 }), "grow"),
    ),
    tick("partial_tests", question, "partial_credit", true),
    tick("hints", question, "hints"),
  ];
}

widgets.set(import.meta.url, { controls, settings });
