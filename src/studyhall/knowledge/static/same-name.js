// An upload form with data-upload="URL". If a name is in use, it asks what to do, and sends the files again.

import { formBody, proceed, uploadFrom } from "../web/forms.js";
import { el } from "../web/kit.js";

const dialog = document.getElementById("same-name");

/** Resolves with the value of the button that was pressed, or with "". */
function ask(question) {
  dialog.querySelector("[data-question]").textContent = question;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}

const send = (form, body) => uploadFrom(form, "POST", form.dataset.upload, body);

async function sendOrAsk(form, body) {
  try {
    return await send(form, body);
  } catch (error) {
    if (!error.code?.endsWith(".name_in_use")) throw error;
    body.set("same_name", await ask(error.message));
    return body.get("same_name") ? send(form, body) : null;
  }
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.upload) return;
  event.preventDefault();
  if (form.getAttribute("aria-busy")) return;
  form.querySelector(":scope > [role=alert]")?.remove();
  form.setAttribute("aria-busy", "true");
  try {
    const result = await sendOrAsk(form, formBody(form));
    if (result) proceed(form, result);
  } catch (error) {
    form.append(el("p", { class: "notice bad as-typed form-note", role: "alert" }, error.message));
  } finally {
    form.removeAttribute("aria-busy");
    form.querySelector("[type=file]").value = "";
  }
});
