// A student's exam page.

import { api, el, t, toast } from "/static/web/kit.js";
import { answerIn } from "./answer.js";
import { autosave } from "./autosave.js";
import { codeBox } from "./code-box.js";
import { jumpList } from "./jump.js";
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
  const unanswered = () => cards.filter((card) => !answerIn(card).trim());
  const showJumps = jumpList(byId("progress"), () => cards);
  let files = null;

  function showProgress() {
    const open = unanswered();
    const label = (card) => card.querySelector("h2").textContent + (open.includes(card) ? ` · ${t("exams.js_sit_unanswered")}` : "");
    showJumps(t("exams.js_sit_progress", { done: cards.length - open.length, count: cards.length }), cards.map(label));
  }

  async function handIn(path, body, warnings) {
    const said = [...warnings, byId("handed-in") && t("exams.js_sit_replaces"), resubmit === "false" && t("exams.js_sit_final")].filter(Boolean);
    if (!(await saver.flush())) throw new Error(byId("saving").textContent);
    if (said.length && !confirm([...said, t("exams.js_sit_confirm")].join("\n"))) return;
    await api("POST", `${address}/${path}`, body);
    history.scrollRestoration = "manual";
    location.reload();
  }

  /** While files are previewed the form is put away, so that only one thing can be handed in. */
  function showPreview(body, ...parts) {
    files = body;
    byId("preview").replaceChildren(...parts);
    form.hidden = byId("answers-bar").hidden = Boolean(files);
    byId("files-bar").hidden = !files;
  }

  async function preview(upload) {
    const body = new FormData(upload);
    upload.reset();
    showPreview(null, el("progress"));
    try {
      await saver.flush();
      const sheet = await api("POST", `${address}/preview`, body);
      showPreview(body, el("p", { class: "notice info" }, t("exams.js_sit_check")), sheetView(sheet));
    } catch (error) {
      showPreview(null, el("p", { class: "notice bad", role: "alert" }, error.message));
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
        const [shown, bar] = [card.querySelector("[data-findings]"), el("progress")];
        shown.replaceChildren(bar);
        const run = api("POST", `${address}/run`, { question_id: question, text: answerIn(card) });
        shown.append(findingList(await run.finally(() => bar.remove())));
      }),
    );
  }
  form.querySelectorAll("[data-code]").forEach(codeBox);
  form.addEventListener("submit", (event) => event.preventDefault());
  byId("upload").addEventListener("submit", (event) => {
    event.preventDefault();
    preview(event.target);
  });
  byId("drop-files").addEventListener("click", () => showPreview(null));
  byId("hand-in-files").addEventListener("click", ({ currentTarget }) => whileBusy(currentTarget, () => handIn("files", files, [])));
  byId("hand-in").addEventListener("click", ({ currentTarget }) => {
    const ids = unanswered().map((card) => card.dataset.question).join(", ");
    whileBusy(currentTarget, () => handIn("hand-in", undefined, [ids && t("exams.js_sit_missing", { ids })]));
  });
  if (secondsLeft) countDown(Number(secondsLeft), saver);
  showProgress();
}

byId("handed-in")?.append(sheetView(JSON.parse(byId("handed-in").textContent)));
if (form) answering();
