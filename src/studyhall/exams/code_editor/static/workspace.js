// An editor with a tab for each file. Each file keeps its own undo history and error marks.

import { el, icon, t } from "/static/web/kit.js";
import { EditorView } from "./codemirror.js";
import { fileTools } from "./file-tools.js";
import { phoneKeys } from "./keys.js";
import { marking, paneState } from "./pane.js";
import { BINARY } from "./program-files.js";

export * from "./program-files.js";

const views = new Set();

/** An editor listens to the window until it is destroyed, so each new one clears away those that a redrawing left. */
function newView() {
  for (const old of views) if (!old.dom.isConnected && views.delete(old)) old.destroy();
  const view = new EditorView();
  setTimeout(() => views.add(view));
  return view;
}

/**
 * Files are `{name, text}`. The `given` ones can only be read, and `tools` are those of `fileTools`, or null for
 * a text that is never several files. `onChange(files)` hears of every change to the others, and `footer(file)`
 * may give a control for one of them.
 */
export function workspace({ given = [], language, dialect, attributes, tools, hasRoom, onChange, footer, highlightedAs }) {
  const states = new WeakMap();
  const flagged = new WeakSet();
  const view = newView();
  const tabs = el("div", { class: "code-tabs", role: "tablist", "aria-label": t("exams.js_code_files"), onkeydown: step });
  const note = el("div", { class: "code-note" });
  const keys = phoneKeys(view, language);
  let files = [];
  let current = null;

  // A given file that the starter hands out too is the student's to change.
  const all = () => [...files, ...given.filter(({ name }) => files.every((own) => own.name !== name))];
  const isText = ({ text }) => text !== null && !text.startsWith(BINARY);

  function stateOf(file) {
    if (file === current) return view.state;
    const isReadOnly = given.includes(file);
    const edited = (text) => {
      file.text = text;
      flagged.delete(file);
      onChange(files);
      drawTabs();
    };
    const options = { highlightedAs: highlightedAs ?? file.name, dialect, isReadOnly, attributes, hasRoom, onChange: edited };
    return states.get(file) ?? paneState(isText(file) ? file.text : "", options);
  }

  function drawTabs() {
    const tab = (file) =>
      el(
        "button",
        { type: "button", role: "tab", "aria-selected": String(file === current), tabindex: file === current ? 0 : -1, onclick: () => choose(file) },
        given.includes(file) && icon("eye"),
        flagged.has(file) && el("span", { class: "bad toned", role: "img", "aria-label": t("exams.js_code_has_error") }, icon("alert")),
        file.name,
      );
    const { scrollLeft } = tabs;
    tabs.replaceChildren(...all().map(tab));
    Object.assign(tabs, { scrollLeft, hidden: !current });
  }

  function show(file = null) {
    if (file !== current) {
      if (current) states.set(current, view.state);
      if (file) view.setState(stateOf(file));
      current = file;
    }
    const isGiven = given.includes(file);
    view.dom.hidden = !file || !isText(file);
    keys.hidden = view.dom.hidden || isGiven;
    const notes = [isGiven && t("exams.js_code_given"), file && !isText(file) && t("exams.js_code_binary")].filter(Boolean);
    note.replaceChildren(...notes.map((words) => el("small", {}, words)), ...(file && !isGiven && footer ? [footer(file)] : []));
    drawTabs();
    toolbar?.update();
    const tab = tabs.querySelector("[aria-selected=true]");
    if (tab) tabs.scrollLeft = tab.offsetLeft - (tabs.clientWidth - tab.offsetWidth) / 2;
  }

  function choose(file) {
    show(file);
    tabs.querySelector("[aria-selected=true]").focus();
  }

  function step(event) {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!move) return;
    event.preventDefault();
    choose(all().at((all().indexOf(current) + move) % all().length));
  }

  function rearrange(next, shown) {
    files = next;
    onChange(files);
    show(shown);
  }

  const space = {
    all,
    own: () => files,
    current: () => current,
    focus: () => (view.dom.hidden ? toolbar.buttons.querySelector("button:not([hidden])") : view).focus(),
    put: (file, replaced) => rearrange(files.includes(replaced) ? files.map((one) => (one === replaced ? file : one)) : [...files, file], file),
    remove(file) {
      const kept = files.filter((one) => one !== file);
      rearrange(kept, kept[Math.max(files.indexOf(file) - 1, 0)]);
      space.focus();
    },
  };
  const toolbar = tools && fileTools(space, { ...tools, hasRoom });
  const bar = (toolbar || given.length > 0) && el("div", { class: "code-bar" }, tabs, toolbar?.buttons);
  const element = el("div", { class: "code-editor" }, bar, toolbar?.naming, view.dom, note, keys);
  // The page is to hear of a change from `onChange` alone, and of nothing that is typed as a name.
  element.addEventListener("input", (event) => event.stopPropagation());
  view.contentDOM.addEventListener("focus", () => element.classList.add("used"));

  /** Shows other files, as when a newer answer comes from another device. */
  function load(next) {
    files = next;
    show(all().find(({ name }) => name === current?.name) ?? all()[0]);
  }

  /** A place is `{file, line, columns, message}`. One without a file is in the first. */
  function mark(places) {
    const fileOf = (place) => (place.file ? files.find(({ name }) => name === place.file) : files[0]);
    for (const file of files) {
      const own = places.filter((place) => fileOf(place) === file);
      if (file === current) view.dispatch(marking(own));
      else if (own.length || states.has(file)) states.set(file, stateOf(file).update(marking(own)).state);
      flagged[own.length ? "add" : "delete"](file);
    }
    const first = places.find(fileOf);
    show(first ? fileOf(first) : current);
    if (!first || first.line > view.state.doc.lines) return;
    // Within the editor only: the page stays where the reader has it.
    view.scrollDOM.scrollTop = view.lineBlockAt(view.state.doc.line(first.line).from).top - view.scrollDOM.clientHeight / 3;
  }

  return { element, view, load, mark };
}
