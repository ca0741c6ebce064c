// What the pages use of CodeMirror. `make codemirror` bundles it.

import { StyleModule } from "style-mod";

export { defaultKeymap, history, historyKeymap, indentLess, indentMore, undo } from "@codemirror/commands";
export { cppLanguage } from "@codemirror/lang-cpp";
export { javaLanguage } from "@codemirror/lang-java";
export { javascriptLanguage } from "@codemirror/lang-javascript";
export { pythonLanguage } from "@codemirror/lang-python";
export { MySQL, PostgreSQL, SQLite } from "@codemirror/lang-sql";
export { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
export { EditorState, StateEffect, StateField, countColumn } from "@codemirror/state";
export { Decoration, EditorView, WidgetType, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
export { classHighlighter } from "@lezer/highlight";

// CodeMirror would put its rules in a <style>, which the content security policy blocks. It allows a constructed sheet.
const sheet = new CSSStyleSheet();
const mounted = new Set();
document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
StyleModule.mount = (_, modules) => {
  const before = mounted.size;
  for (const module of [modules].flat()) mounted.add(module);
  if (mounted.size > before) sheet.replaceSync([...mounted].map((module) => module.getRules()).join("\n"));
};
