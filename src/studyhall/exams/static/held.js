// Held sheets: choosing a student, and deciding on all at once, as when a class's zip is uploaded a second time.

import { api, toast } from "/static/web/kit.js";

const held = document.getElementById("held");
const bar = held.querySelector("progress");

/** Two sheets for one student are a choice between them, which stays with the teacher. */
function assignments() {
  const forms = [...held.querySelectorAll("form")];
  const owner = (form) => form.elements.user_id.value;
  const isClear = (form) => owner(form) && forms.every((other) => other === form || owner(other) !== owner(form));
  return forms.filter(isClear).map((form) => [form.dataset.api, { user_id: owner(form) }]);
}

const discards = () => [...held.querySelectorAll("form button[data-api]")].map((button) => [button.dataset.api]);

function callEach(id, listCalls) {
  const button = document.getElementById(id);
  button?.addEventListener("click", async () => {
    if (held.querySelector("[aria-busy]") || !confirm(button.dataset.asks)) return;
    const calls = listCalls();
    button.setAttribute("aria-busy", "true");
    Object.assign(bar, { hidden: false, max: calls.length, value: 0 });
    try {
      for (const [call, body] of calls) {
        await api(...call.split(" "), body).catch((error) => {
          if (error.code !== "exams.sheet_dealt_with") throw error;
        });
        bar.value += 1;
      }
      location.reload();
    } catch (error) {
      toast(error.message, "bad");
      button.removeAttribute("aria-busy");
      bar.hidden = true;
    }
  });
}

function listClass({ target: select }) {
  if (select.tagName !== "SELECT" || "listed" in select.dataset) return;
  const chosen = select.value;
  select.replaceChildren(select.options[0], held.querySelector("template").content.cloneNode(true));
  select.value = chosen;
  select.dataset.listed = "";
}

for (const kind of ["focusin", "pointerdown"]) held.addEventListener(kind, listClass);
callEach("use-all", assignments);
callEach("discard-all", discards);
