// Forms and buttons that call the API with no script of their own.
//
//   data-api="POST /api/v1/…"   the call; a form sends its fields, a button its data-body (JSON)
//   data-confirm="…"            asked first
//   data-then="…"               "reload" (the default), "stay", or an address in which {id} is the result's id
//   data-toast="…"              shown on success
//
// The element gets an "api:done" event, whose detail is the result.
// What is typed into a field with data-draft="KEY" is kept in the browser, for that person, until its form is sent.

import { kept } from "./kept.js";
import { api, el, t, toast, upload } from "./kit.js";

function valueOf(field) {
  if (field.type === "checkbox") return field.checked;
  if (field.value === "" && !field.required && !("keepEmpty" in field.dataset)) return null;
  if (field.type === "number") return field.valueAsNumber;
  if (field.type === "datetime-local") return new Date(field.value).toISOString();
  return field.value;
}

/** A form's fields as JSON values, or as FormData if it takes files. */
export function formBody(form, submitter) {
  if (form.querySelector("input[type=file]")) {
    const body = new FormData();
    for (const [name, value] of new FormData(form)) if (value.name !== "") body.append(name, value);
    return body;
  }
  const sent = (field) => field.name && !field.disabled && (field.type !== "radio" || field.checked);
  const fields = [...form.elements].filter((field) => field.tagName !== "BUTTON" || field === submitter);
  return Object.fromEntries(fields.filter(sent).map((field) => [field.name, valueOf(field)]));
}

export function proceed(element, result) {
  const { then = "reload", toast: note } = element.dataset;
  if (note && then === "stay") toast(note);
  else if (note) sessionStorage.setItem("toast", note);
  if (then === "reload") location.reload();
  else if (then !== "stay") location.assign(then.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(result[name])));
}

export async function uploadFrom(form, method, url, body) {
  const [status, bar] = [el("small", {}, t("web.js_working")), el("progress", { "aria-label": t("web.js_working") })];
  const box = form.appendChild(el("div", { class: "job form-note" }, status, bar));
  const show = (share) => {
    status.textContent = share < 1 ? t("web.js_uploading", { percent: Math.floor(share * 100) }) : t("web.js_working");
    if (share < 1) bar.value = share;
    else bar.removeAttribute("value");
  };
  return upload(method, url, body, show).finally(() => box.remove());
}

/** The API calls a field by its name, and the reader knows it by its label. */
function showError(form, { code, message }) {
  const field = code?.startsWith("web.field_") && [...form.elements].find(({ name }) => message.includes(`“${name}”`));
  const label = field?.labels?.[0]?.querySelector("span")?.textContent;
  const text = label ? message.replace(`“${field.name}”`, () => `“${label}”`) : message;
  const note = el("p", { class: "notice bad as-typed form-note", role: "alert" }, text);
  form.appendChild(note).scrollIntoView({ block: "nearest" });
  if (label) field.focus();
}

export function forgetDrafts(form) {
  for (const field of form.querySelectorAll("[data-draft]")) kept.remove(`draft:${field.dataset.draft}`);
}

async function call(element, body) {
  if (element.getAttribute("aria-busy")) return;
  if (element.dataset.confirm && !confirm(element.dataset.confirm)) return;
  const isForm = element instanceof HTMLFormElement;
  const [method, url] = element.dataset.api.split(" ");
  element.querySelector(":scope > [role=alert]")?.remove();
  element.setAttribute("aria-busy", "true");
  try {
    const result = await (body instanceof FormData ? uploadFrom(element, method, url, body) : api(method, url, body));
    forgetDrafts(element);
    element.dispatchEvent(new CustomEvent("api:done", { detail: result, bubbles: true }));
    proceed(element, result);
  } catch (error) {
    if (isForm) showError(element, error);
    else toast(error.message, "bad");
  } finally {
    element.removeAttribute("aria-busy");
    for (const picker of element.querySelectorAll("[data-send]")) picker.value = "";
  }
}

document.addEventListener("submit", (event) => {
  if (!event.target.dataset.api) return;
  event.preventDefault();
  call(event.target, formBody(event.target, event.submitter));
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("button[data-api]");
  if (!button) return;
  event.preventDefault();
  call(button, button.dataset.body && JSON.parse(button.dataset.body));
});

document.addEventListener("change", ({ target }) => {
  if (!target.files?.length) return;
  const label = target.closest(".drop-zone")?.querySelector("[data-chosen]");
  if ("send" in target.dataset) target.form.requestSubmit();
  else if (label) label.textContent = [...target.files].map((file) => file.name).join(", ");
});

document.addEventListener("input", ({ target }) => {
  if (target.dataset.draft) kept.set(`draft:${target.dataset.draft}`, target.value);
});
for (const field of document.querySelectorAll("[data-draft]")) {
  field.value = kept.get(`draft:${field.dataset.draft}`) ?? field.value;
}
