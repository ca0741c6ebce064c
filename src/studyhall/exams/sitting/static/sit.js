// A student's exam page.

import { api, el, t, toast } from "/static/web/kit.js";
import { answerIn } from "./answer.js";
import { autosave } from "./autosave.js";
import { codeBox } from "./code-box.js";
import { findingList, sheetView } from "./reading.js";

const WARNING_SECONDS = 300;
const DAY_SECONDS = 86400;
const byId = (id) => document.getElementById(id);
const form = byId("answers");

async function whileBusy(button, action) {
  if (button.hasAttribute("aria-busy")) return;
  button.setAttribute("aria-busy", "true");
  await action().catch((error) => toast(error.message, "bad"));
  button.removeAttribute("aria-busy");
}

function showSaving(state, error) {
  byId("saving").className = state === "failed" ? "bad toned" : "";
  byId("saving").textContent = t(`exams.js_sit_${state}`, { cause: error?.message });
}

/** Counts from the server's figure, since a student's clock may be wrong. */
function countDown(seconds, saver) {
  const end = Date.now() + seconds * 1000;
  const clock = byId("clock");
  function tick() {
    const left = Math.max(0, Math.round((end - Date.now()) / 1000));
    clock.hidden = left >= DAY_SECONDS;
    clock.classList.toggle("bad", left < WARNING_SECONDS);
    clock.textContent = left ? t("exams.js_sit_left", { time: new Date(left * 1000).toISOString().slice(11, 19) }) : t("exams.js_sit_over");
    if (left === 1) saver.flush();
    if (left) setTimeout(tick, 1000);
  }
  tick();
}

function answering() {
  const { address, resubmit, secondsLeft } = form.dataset;
  const cards = [...form.querySelectorAll("[data-question]")];
  const saver = autosave(`${address}/answer`, showSaving);
  const unanswered = () => cards.filter((card) => !answerIn(card).trim()).length;
  const showProgress = () => (byId("progress").textContent = t("exams.js_sit_progress", { done: cards.length - unanswered(), count: cards.length }));

  async function handIn(path, body, warnings) {
    const said = [...warnings, byId("handed-in") && t("exams.js_sit_replaces"), resubmit === "false" && t("exams.js_sit_final")].filter(Boolean);
    if (!(await saver.flush())) throw new Error(byId("saving").textContent);
    if (said.length && !confirm([...said, t("exams.js_sit_confirm")].join("\n"))) return;
    await api("POST", `${address}/${path}`, body);
    history.scrollRestoration = "manual";
    location.reload();
  }

  async function preview(upload) {
    const body = new FormData(upload);
    upload.reset();
    byId("preview").replaceChildren(el("progress"));
    try {
      await saver.flush();
      const sheet = await api("POST", `${address}/preview`, body);
      const onclick = () => whileBusy(button, () => handIn("files", body, []));
      const button = el("button", { type: "button", class: "btn primary", onclick }, t("exams.js_sit_hand_in_files"));
      byId("preview").replaceChildren(el("p", { class: "notice info" }, t("exams.js_sit_check")), sheetView(sheet), el("div", { class: "row end" }, button));
    } catch (error) {
      byId("preview").replaceChildren(el("p", { class: "notice bad", role: "alert" }, error.message));
    }
  }

  for (const card of cards) {
    const { question } = card.dataset;
    card.addEventListener("input", () => {
      saver.put(question, answerIn(card));
      showProgress();
    });
    card.querySelector("[data-run]")?.addEventListener("click", ({ currentTarget }) =>
      whileBusy(currentTarget, async () => {
        const findings = await api("POST", `${address}/run`, { question_id: question, text: answerIn(card) });
        card.querySelector("[data-findings]").replaceChildren(findingList(findings));
      }),
    );
  }
  form.querySelectorAll("[data-code]").forEach(codeBox);
  form.addEventListener("submit", (event) => event.preventDefault());
  byId("upload").addEventListener("submit", (event) => {
    event.preventDefault();
    preview(event.target);
  });
  byId("hand-in").addEventListener("click", ({ currentTarget }) => {
    const count = unanswered();
    whileBusy(currentTarget, () => handIn("hand-in", undefined, [count && t("exams.js_sit_missing", { count })]));
  });
  if (secondsLeft) countDown(Number(secondsLeft), saver);
  showProgress();
}

byId("handed-in")?.append(sheetView(JSON.parse(byId("handed-in").textContent)));
if (form) answering();
