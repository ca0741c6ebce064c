// The buttons that add, upload, rename and delete a workspace's files.

import { el, icon, isPlainEnter, t, toast } from "/static/web/kit.js";
import { MOST_FILES, isFileName } from "./program-files.js";

const say = (name, params) => t(`exams.js_code_${name}`, params);

function tool(symbol, name, onclick) {
  return el("button", { type: "button", class: "btn ghost small", title: say(name), "aria-label": say(name), onclick }, icon(symbol));
}

/** `space` is the workspace's own interface to its files. */
export function fileTools(space, { isProgram, read, mostBytes, hasRoom, example }) {
  const named = (name) => space.all().find((file) => file.name === name);
  const field = el("input", { class: "mono grow", "aria-label": say("name"), placeholder: example, maxlength: 200, autocapitalize: "off", spellcheck: "false" });
  const fault = el("p", { class: "bad toned", role: "alert" });
  const button = (name, onclick) => el("button", { type: "button", class: "btn small", onclick }, say(name));
  const naming = el("div", { class: "code-naming row", hidden: true }, field, button("name_done", finish), button("name_cancel", close), fault);
  let renamed = null;

  function faultOf(name, replaced) {
    if (!isFileName(name)) return say("bad_name", { name });
    if (named(name) && named(name) !== replaced) return say("name_taken", { name });
    return !replaced && space.own().length >= MOST_FILES ? say("too_many", { most: MOST_FILES }) : "";
  }

  function ask(file) {
    renamed = file;
    [field.value, fault.textContent, naming.hidden] = [file?.name ?? "", "", false];
    field.focus();
    field.setSelectionRange(0, field.value.replace(/\.\w+$/, "").length);
  }

  function close() {
    naming.hidden = true;
    space.focus();
  }

  function finish() {
    const name = field.value.trim();
    const file = space.own().includes(renamed) ? renamed : null;
    if ((fault.textContent = faultOf(name, file))) return;
    if (hasRoom(name.length + 10)) space.put({ ...file, name, text: file?.text ?? "" }, file);
    close();
  }

  async function take(upload) {
    const { name, size } = upload;
    const same = space.own().find((file) => file.name === name);
    const [first, second] = space.own();
    const replaced = same ?? (isProgram && !second && !first.text.trim() ? first : null);
    if (faultOf(name, replaced)) return toast(faultOf(name, replaced), "bad");
    if (size > mostBytes) return toast(say("too_large", { name }), "bad");
    const text = read(new Uint8Array(await upload.arrayBuffer()));
    if (text === null) return toast(say("not_text", { name }), "bad");
    if (same?.text.trim() && same.text !== text && !confirm(say("confirm_replace", { name }))) return;
    if (hasRoom(text.length + name.length + 10 - (replaced?.text.length ?? 0))) space.put({ ...replaced, name, text }, replaced);
  }

  async function takeAll() {
    for (const upload of [...picker.files]) await take(upload).catch(() => toast(say("unreadable", upload), "bad"));
    picker.value = "";
  }

  function remove() {
    const file = space.current();
    if (!file.text.trim() || confirm(say("confirm_delete", file))) space.remove(file);
  }

  field.addEventListener("keydown", (event) => {
    const act = isPlainEnter(event) ? finish : event.key === "Escape" && !event.isComposing && close;
    if (!act) return;
    event.preventDefault();
    act();
  });
  const picker = el("input", { type: "file", multiple: true, hidden: true, onchange: takeAll });
  const [renaming, deleting] = [tool("edit", "rename", () => ask(space.current())), tool("trash", "delete", remove)];

  function update() {
    renaming.hidden = !space.own().includes(space.current());
    deleting.hidden = renaming.hidden || (isProgram && space.own().length === 1);
  }

  const buttons = el("div", { class: "code-tools" }, renaming, deleting, tool("plus", "add", () => ask(null)), tool("upload", "upload", () => picker.click()), picker);
  return { buttons, naming, update };
}
