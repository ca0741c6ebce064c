// Puts an editor in place of a text area for code. The area stays, hidden, and always holds the whole text:
// it fires "input" on every change, and is sent "code:set" when a script has given it another value.
// Until the editor has loaded, or if it cannot, the area itself is typed in.

import { t, toast } from "/static/web/kit.js";
import { codeBox } from "/static/exams/sitting/code-box.js";

const ENDINGS = { python: "py", c: "c", cpp: "cpp", java: "java", javascript: "js", sql: "sql" };
const LABELS = ["aria-label", "aria-labelledby", "aria-describedby"];
const LARGEST_SOURCE_BYTES = 1_000_000;
const editors = new WeakMap();

export const loadWorkspace = () => import("./workspace.js");
export const fileName = (stem, language) => `${stem}.${ENDINGS[language]}`;

/** What a program of one file is called when it runs. */
function usualName(text, { language, answerFile, given = [] }) {
  if (answerFile) return answerFile;
  const declared = /^public\s+(?:(?:final|abstract)\s+)?(?:class|interface|enum|record)\s+([\p{L}\p{N}_$]{1,60})/mu;
  const [usual, other] = (language === "java" ? ["Main", "Answer"] : ["main", "answer"]).map((stem) => fileName(stem, language));
  const own = language === "java" && text.match(declared)?.[1];
  return own ? fileName(own, language) : given.some(({ name }) => name === usual) ? other : usual;
}

function replaceArea(area, options, { workspace, filesIn, joinedFiles, sourceText }) {
  const { language, dialect, given, isOneFile = language === "sql" } = options;
  let [shown, plain] = [null, null];

  function hasRoom(more) {
    const fits = area.maxLength < 0 || area.value.length + more <= area.maxLength;
    if (!fits) toast(t("exams.js_code_too_long", { most: area.maxLength }), "bad");
    return fits;
  }

  /** One file is plain text, unless its name would be lost. Java's follows its class for as long as it is plain. */
  function onChange(files) {
    const [first, second] = files;
    if (first === plain && !second) first.name = usualName(first.text, options);
    plain = !second && first.name === usualName(first.text, options) ? first : null;
    area.value = plain ? plain.text : joinedFiles(files);
    shown = area.value;
    area.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function load() {
    if (area.value === shown) return;
    shown = area.value;
    const files = isOneFile ? [] : filesIn(shown);
    plain = files.length ? null : { name: usualName(shown, options), text: shown };
    editor.load(plain ? [plain] : files);
  }

  const attributes = Object.fromEntries(LABELS.filter((name) => area.hasAttribute(name)).map((name) => [name, area.getAttribute(name)]));
  const example = fileName(language === "java" ? "Helper" : "helper", language);
  const tools = isOneFile ? null : { isProgram: true, read: sourceText, mostBytes: LARGEST_SOURCE_BYTES, example };
  const highlightedAs = isOneFile ? fileName("main", language) : null;
  const editor = workspace({ given, language, dialect, attributes, tools, hasRoom, onChange, highlightedAs });
  const [hadFocus, anchor, head] = [document.activeElement === area, area.selectionStart, area.selectionEnd];
  load();
  editor.element.classList.toggle("tall", area.rows >= 10);
  area.after(editor.element);
  area.hidden = true;
  for (const name of LABELS) area.removeAttribute(name);
  area.addEventListener("code:set", load);
  if (hadFocus && plain) editor.view.dispatch({ selection: { anchor, head } });
  if (hadFocus) editor.view.focus();
  return editor;
}

/** A word that is half composed would be lost with its text area. */
function whenNotComposing(area) {
  let pause = Promise.resolve();
  area.addEventListener("compositionstart", () => {
    pause = new Promise((resolve) => area.addEventListener("compositionend", () => setTimeout(resolve), { once: true }));
  });
  return () => pause;
}

/**
 * `options` has the `language`, and may have its `dialect`, the `answerFile`, `given` files that can only be read,
 * and `isOneFile`. The editor is not loaded before `when` resolves.
 */
export function codeEditor(area, options, when = Promise.resolve()) {
  const composed = whenNotComposing(codeBox(area));
  const editor = when.then(loadWorkspace).then(async (parts) => {
    await composed();
    return replaceArea(area, options, parts);
  });
  editors.set(area, editor.catch((error) => console.error(error)));
  return area;
}

/** For the boxes that a question's template draws. */
export function answerEditor(area) {
  const options = area.parentElement.querySelector("script[data-editor]");
  return options ? codeEditor(area, JSON.parse(options.textContent)) : codeBox(area);
}

/** The places count only while the area holds the `text` in which they were found. */
export async function markErrors(area, places, text = area.value) {
  const editor = await editors.get(area);
  if (area.value === text) editor?.mark(places);
}
