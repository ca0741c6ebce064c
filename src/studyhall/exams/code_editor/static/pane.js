// One file's text in CodeMirror: its keys, its colours, and the errors marked in it.

import { el } from "/static/web/kit.js";
import * as cm from "./codemirror.js";

const INDENT = 4;
const DIALECTS = { sqlite: cm.SQLite, mysql: cm.MySQL, postgresql: cm.PostgreSQL };
const GRAMMARS = [
  [/\.py$/i, cm.pythonLanguage],
  [/\.(c|cc|cpp|cxx|h|hpp)$/i, cm.cppLanguage],
  [/\.java$/i, cm.javaLanguage],
  [/\.([cm]?js|json)$/i, cm.javascriptLanguage],
];

function grammarOf(name, dialect) {
  if (/\.sql$/i.test(name)) return (DIALECTS[dialect] ?? cm.SQLite).language;
  return GRAMMARS.find(([ending]) => ending.test(name))?.[1] ?? [];
}

class ErrorNote extends cm.WidgetType {
  constructor(message) {
    super();
    this.message = message;
  }

  toDOM() {
    return el("div", { class: "code-error-note" }, this.message);
  }
}

const setErrors = cm.StateEffect.define();

function errorMarks(doc, { line: number, message, columns }) {
  if (number > doc.lines) return [];
  const line = doc.line(number);
  // The server counts characters, and JavaScript the halves of an emoji.
  const [from, to] = (columns ?? []).map((column) => line.from + [...line.text].slice(0, column).join("").length);
  return [
    cm.Decoration.line({ class: "code-error-line" }).range(line.from),
    ...(to > from ? [cm.Decoration.mark({ class: "code-error-place" }).range(from, to)] : []),
    cm.Decoration.widget({ widget: new ErrorNote(message), block: true, side: 1 }).range(line.to),
  ];
}

/** A mark moves with its line, and goes when that line is changed. */
const errors = cm.StateField.define({
  create: () => cm.Decoration.none,
  update(marks, change) {
    const places = change.effects.find((effect) => effect.is(setErrors))?.value;
    if (places) return cm.Decoration.set(places.flatMap((place) => errorMarks(change.newDoc, place)), true);
    if (!change.docChanged) return marks;
    const isUntouched = (from) => {
      const line = change.startState.doc.lineAt(from);
      return !change.changes.touchesRange(line.from, line.to);
    };
    return marks.update({ filter: isUntouched }).map(change.changes);
  },
  provide: (field) => cm.EditorView.decorations.from(field),
});

export const marking = (places) => ({ effects: setErrors.of(places) });

export function indent(view) {
  const { state } = view;
  const { from, to } = state.selection.main;
  const line = state.doc.lineAt(from);
  if (state.readOnly || to > line.to) return cm.indentMore(view);
  const column = cm.countColumn(line.text, INDENT, from - line.from);
  return type(view, " ".repeat(INDENT - (column % INDENT)));
}

export function type(view, text) {
  if (view.state.readOnly) return false;
  view.dispatch(view.state.replaceSelection(text), { scrollIntoView: true, userEvent: "input.type" });
  return true;
}

/** Tab indents. After Escape it moves on, however long one waits, so that the keyboard is never trapped. */
function tabKey() {
  let isLeaving = false;
  return [
    cm.EditorView.domEventObservers({
      blur: () => (isLeaving = false),
      keydown: ({ key }) => (isLeaving = key === "Escape" || (isLeaving && ["Tab", "Shift"].includes(key))),
    }),
    cm.keymap.of([{ key: "Tab", run: (view) => !isLeaving && indent(view), shift: (view) => !isLeaving && cm.indentLess(view) }]),
  ];
}

/** Left to replace coloured text itself, Chrome tries to keep the colour in a style that the page's policy forbids. */
const typingOver = cm.EditorView.domEventHandlers({
  beforeinput(event, view) {
    const chosen = getSelection();
    if (event.inputType !== "insertText" || !event.cancelable || !event.data || chosen.isCollapsed) return false;
    // The editor hears of a selection a moment after it is made.
    const [anchor, head] = [view.posAtDOM(chosen.anchorNode, chosen.anchorOffset), view.posAtDOM(chosen.focusNode, chosen.focusOffset)];
    if (view.state.selection.main.empty) view.dispatch({ selection: { anchor, head } });
    return type(view, event.data);
  },
});

/** `hasRoom(count)` says whether that many more characters may be added. */
export function paneState(text, { highlightedAs, dialect, isReadOnly, attributes, hasRoom, onChange }) {
  const extensions = [
    cm.lineNumbers(),
    cm.highlightActiveLineGutter(),
    cm.highlightSpecialChars({ addSpecialChars: /[\u00a0\u3000]/, render: specialCharacter }),
    cm.history(),
    cm.indentUnit.of(" ".repeat(INDENT)),
    cm.indentOnInput(),
    cm.bracketMatching(),
    cm.syntaxHighlighting(cm.classHighlighter),
    grammarOf(highlightedAs, dialect),
    errors,
    tabKey(),
    typingOver,
    cm.keymap.of([...cm.defaultKeymap, ...cm.historyKeymap]),
    cm.EditorState.readOnly.of(isReadOnly),
    cm.EditorView.contentAttributes.of({ ...attributes, tabindex: "0" }),
    cm.EditorState.changeFilter.of(({ changes }) => changes.newLength <= changes.length || hasRoom(changes.newLength - changes.length)),
    cm.EditorView.updateListener.of(({ docChanged, state }) => docChanged && onChange(state.doc.toString())),
  ];
  return cm.EditorState.create({ doc: text, extensions });
}

/** A full-width space looks like any other, and no compiler takes it. */
function specialCharacter(code) {
  const title = `U+${code.toString(16).toUpperCase().padStart(4, "0")}`;
  return el("span", { class: "cm-specialChar", title }, code === 0x3000 ? "□" : "•");
}
