// Controls that edit a program, or a set of files, in the code editor. A paper may have hundreds of them, so each
// editor is made when it comes near the window.

import { el } from "/static/web/kit.js";
import { codeEditor, loadWorkspace } from "/static/exams/code_editor/code-editor.js";
import { bound, say } from "./fields.js";

const LARGEST_FILE_BYTES = 10_000_000;
let captions = 0;

function whenNear(element) {
  return new Promise((resolve) => {
    const watcher = new IntersectionObserver((sightings) => sightings.some(({ isIntersecting }) => isIntersecting) && resolve(watcher.disconnect()), { rootMargin: "1000px" });
    watcher.observe(element);
  });
}

/** Not a <label>, which would pass a click on to the first of the editor's buttons. */
function field(name) {
  const id = `caption-${(captions += 1)}`;
  return [el("div", { class: "field" }, el("span", { id }, say(name))), { "aria-labelledby": id }];
}

/** `options` are those of `codeEditor`. */
export function programField(name, holder, key, options) {
  const [box, label] = field(name);
  const area = bound(el("textarea", { rows: 5, "data-field": key, ...label }), holder, key);
  box.append(codeEditor(area, options, whenNear(box)));
  return box;
}

/** `question[key]` has texts by name. With `visibleKey`, that field lists those which students may read. */
export function filesField(name, question, key, { example, visibleKey }) {
  const [box, attributes] = field(name);
  const isVisible = (file) => question[visibleKey]?.includes(file);
  let files = Object.entries(question[key] ?? {}).map(([file, text]) => ({ name: file, text, isVisible: isVisible(file) }));

  function onChange(changed = files) {
    files = changed;
    question[key] = Object.fromEntries(files.map((file) => [file.name, file.text]));
    if (visibleKey) question[visibleKey] = files.filter((file) => file.isVisible).map((file) => file.name);
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function visibility(file) {
    const onchange = ({ target }) => {
      file.isVisible = target.checked;
      onChange();
    };
    return el("label", { class: "check" }, el("input", { type: "checkbox", checked: file.isVisible, onchange }), say("file_visible"));
  }

  whenNear(box).then(loadWorkspace).then(({ workspace, exactContent, sourceText }) => {
    const tools = { read: visibleKey ? sourceText : exactContent, mostBytes: LARGEST_FILE_BYTES, example };
    const editor = workspace({ language: question.language, attributes, tools, hasRoom: () => true, onChange, footer: visibleKey && visibility });
    editor.load(files);
    box.append(editor.element);
  });
  return box;
}
