// The editor's list of a program's tests, a page at a time.

import { api, el } from "/static/web/kit.js";
import { addButton, amount, iconButton, labelled, line, prose, say, tick } from "/static/exams/editor/fields.js";

const ON_A_PAGE = 10;
const FIELDS = ["setup", "call", "code", "input", "output", "expect", "raises"];
const FRESH = {
  add_test: { input: "", output: "" },
  add_call: { call: "", expect: "" },
  add_code: { code: "", input: "", output: "" },
  add_raises: { code: "", raises: "" },
};
const FRESH_IN_SQL = { add_data: { setup: "" }, add_statements: { setup: "", code: "" } };
// What is on the screen outlasts a redrawing of the question's card.
const views = new WeakMap();

/** Whatever a test has is shown, even if it does not fit the language, so that it can be mended. */
function fieldsOf(test, language) {
  const isPlain = !("call" in test || "raises" in test);
  const usual = language === "sql" ? ["setup"] : isPlain ? ["input", "output"] : [];
  return FIELDS.filter((key) => key in test || usual.includes(key));
}

function box(test, key) {
  if (key === "raises") return labelled(key, line(test, key, { class: "mono", required: true, placeholder: "ValueError" }), "grow");
  const blob = test[`${key}_blob`];
  const area = prose(test, key, { rows: 1, class: "growing mono paper-data", spellcheck: "false", autocapitalize: "off", readonly: Boolean(blob) });
  const field = labelled(key === "setup" ? "test_setup" : key, area, "grow");
  if (blob) field.append(el("small", {}, say("long_data", { size: sizeOf(blob.size) })));
  return field;
}

const nameOf = (control) => control.getAttribute("aria-label") ?? control.textContent;
const sizeOf = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);

export function testList(question) {
  const tests = (question.tests ??= []);
  const { language } = question;
  if (!views.has(question)) views.set(question, { start: 0, hasGroups: tests.some(({ group }) => group), report: [] });
  const view = views.get(question);
  const list = el("div", { class: "stack tight" });

  function change(action) {
    action();
    draw();
    list.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function add(...fresh) {
    change(() => (view.start = tests.push(...fresh) - 1));
    [...list.querySelectorAll(".paper-row")].at(-1)?.querySelector("textarea").focus();
  }

  const row = (test, at) =>
    el(
      "div",
      { class: "paper-row paper-test" },
      el("small", {}, view.start + at + 1),
      fieldsOf(test, language).map((key) => box(test, key)),
      labelled("weight", amount(test, "weight", { placeholder: 1 }), "brief"),
      view.hasGroups && labelled("group", line(test, "group"), "brief"),
      tick("hidden", test, "hidden"),
      iconButton("close", "remove", () => change(() => tests.splice(tests.indexOf(test), 1))),
    );

  function pager() {
    const turn = (pages) => () => draw((view.start += pages * ON_A_PAGE));
    const starts = Array.from({ length: Math.ceil(tests.length / ON_A_PAGE) }, (_, page) => page * ON_A_PAGE);
    const option = (start) => el("option", { value: start, selected: start === view.start }, say("tests_range", { from: start + 1, to: Math.min(start + ON_A_PAGE, tests.length), count: tests.length }));
    const oninput = (event) => {
      event.stopPropagation(); // the paper has not changed
      draw((view.start = Number(event.target.value)));
    };
    return el(
      "div",
      { class: "row" },
      iconButton("left", "tests_earlier", turn(-1), view.start === 0),
      el("select", { "aria-label": say("tests_page"), oninput }, starts.map(option)),
      iconButton("right", "tests_later", turn(1), view.start === starts.at(-1)),
    );
  }

  async function generate({ currentTarget: button }) {
    if (button.hasAttribute("aria-busy")) return;
    button.setAttribute("aria-busy", "true");
    try {
      const made = await api("POST", `${list.closest("[data-papers]").dataset.papers}/sql-data`, { question });
      const misses = made.survivors.map((query) => el("pre", { tabindex: 0 }, query));
      view.report = el("div", { class: `notice stack tight ${misses.length ? "warn" : "info"}`, role: "status" }, el("p", {}, made.message), misses.length > 0 && el("p", {}, say("survivors")), misses);
      change(() => tests.push(...made.tests));
    } catch (error) {
      draw((view.report = el("p", { class: "notice bad as-typed", role: "alert" }, error.message)));
    }
  }

  function buttons() {
    const kinds = Object.entries(language === "sql" ? FRESH_IN_SQL : FRESH).filter(([name]) => name !== "add_call" || language === "python");
    const plain = (name, onclick) => el("button", { type: "button", class: "btn small", onclick }, say(name));
    // The tables' own rows are the test of a question that has none, and are not to be lost by adding one.
    const own = () => (language === "sql" && !tests.length ? [{}] : []);
    return el(
      "div",
      { class: "row" },
      language === "sql" && plain("generate_data", generate),
      kinds.map(([name, fresh]) => addButton(name, () => add(...own(), { ...fresh }))),
      tests.length > 1 && !view.hasGroups && plain("use_groups", () => draw((view.hasGroups = true))),
    );
  }

  function draw() {
    const controls = () => [...list.querySelectorAll("input, select, textarea, button:enabled")];
    const [focused, place] = [document.activeElement, controls().indexOf(document.activeElement)];
    view.start = Math.max(Math.floor(Math.min(view.start, tests.length - 1) / ON_A_PAGE), 0) * ON_A_PAGE;
    const advice = view.hasGroups ? el("small", {}, say("groups_advice")) : [];
    list.replaceChildren(...[tests.length > ON_A_PAGE ? pager() : [], tests.slice(view.start, view.start + ON_A_PAGE).map(row), advice, buttons(), view.report].flat());
    if (place < 0) return;
    const isUnique = !focused.closest(".paper-test");
    ((isUnique && controls().find((one) => nameOf(one) === nameOf(focused))) || controls()[Math.min(place, controls().length - 1)]).focus();
  }

  draw();
  return list;
}
