// What happens on every page.

import { proceed } from "./forms.js";
import { el, showLocalTimes, t, toast, watchJob } from "./kit.js";
import { outbox } from "./outbox.js";

const language = document.documentElement.lang;

const clickActions = {
  "[data-opens]": (button) => document.getElementById(button.dataset.opens).showModal(),
  "[data-closes]": (button) => button.closest("dialog").close(),
  "[data-prints]": () => print(),
  "[data-expands]": (button) => button.setAttribute("aria-expanded", button.getAttribute("aria-expanded") !== "true"),
  "[data-switch-language]": () => {
    document.cookie = `studyhall_language=${language === "en" ? "zh" : "en"}; path=/; max-age=31536000; samesite=lax`;
    location.reload();
  },
  "[data-copies]": async (button) => {
    const source = document.getElementById(button.dataset.copies);
    // Browsers offer the clipboard only over HTTPS and on localhost.
    if (!navigator.clipboard) {
      getSelection().selectAllChildren(source);
      return toast(t("web.js_copy_by_hand"), "info");
    }
    await navigator.clipboard.writeText(source.textContent);
    toast(t("web.js_copied"));
  },
  "[data-reveals]": (button) => {
    const field = button.previousElementSibling;
    field.type = field.type === "password" ? "text" : "password";
    button.setAttribute("aria-pressed", field.type === "text");
  },
};

document.addEventListener("click", (event) => {
  for (const [selector, act] of Object.entries(clickActions)) {
    const button = event.target.closest(selector);
    if (!button) continue;
    event.preventDefault();
    act(button);
  }
});

document.addEventListener("input", ({ target }) => {
  if (!target.dataset.filters) return;
  const wanted = target.value.trim().toLowerCase();
  const table = document.getElementById(target.dataset.filters);
  const rows = [...table.querySelectorAll("tbody tr")];
  for (const row of rows) row.hidden = !row.textContent.toLowerCase().includes(wanted);
  table.querySelector(".no-match")?.remove();
  if (rows.every((row) => row.hidden)) table.prepend(el("caption", { class: "no-match muted" }, t("web.js_no_match")));
});

async function followJob(box) {
  const [bar, status, retry] = ["progress", "[data-job-status]", "button"].map((part) => box.querySelector(part));
  const job = await watchJob(box.dataset.job, ({ state, done, total }) => {
    if (total) Object.assign(bar, { max: total, value: done });
    status.textContent = total ? `${done} / ${total}` : t(state === "queued" ? "web.js_waiting" : "web.js_working");
  });
  bar.hidden = true;
  if (job.state === "done") {
    box.hidden = box.dataset.then === "stay";
    box.dispatchEvent(new CustomEvent("job:done", { detail: job, bubbles: true }));
    return proceed(box, job);
  }
  Object.assign(status, { className: "notice bad", textContent: job.error });
  if (retry) retry.hidden = false;
}

for (const box of document.querySelectorAll("[data-job]")) followJob(box);

showLocalTimes(document);
for (const input of document.querySelectorAll("input[data-moment]:not([data-moment=''])")) {
  const moment = new Date(input.dataset.moment);
  input.value = new Date(moment - moment.getTimezoneOffset() * 60000).toISOString().slice(0, 16);
}

// On a phone the current tab may lie beyond the edge.
for (const tab of document.querySelectorAll(".tabs > [aria-current]")) {
  tab.parentElement.scrollLeft = tab.getBoundingClientRect().left - (innerWidth - tab.offsetWidth) / 2;
}

if (sessionStorage.getItem("toast")) toast(sessionStorage.getItem("toast"));
sessionStorage.removeItem("toast");

// Whatever page a person comes back to, what they could not send goes now. The page that made a call sends it itself.
const sentByPage = document.querySelector("[data-outbox]")?.dataset.outbox;
async function emptyOutbox() {
  const refusals = new Set();
  let sent = 0;
  for (const [name, call] of outbox.list()) {
    if (sentByPage && name.startsWith(sentByPage)) continue;
    const outcome = await outbox.deliver(name, call).catch((error) => error);
    if (!outcome) sent += 1;
    else if (outcome.status === 409) refusals.add(outcome.message);
  }
  for (const text of refusals) toast(text, "warn");
  if (sent && !outbox.list().length) toast(t("web.js_sent_now"), "info");
}
emptyOutbox();
