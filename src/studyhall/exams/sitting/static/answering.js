// The form of an open exam: typing, running tests, previewing files and handing in.

import { api, el, t, toast } from "/static/web/kit.js";
import { answerEditor } from "/static/exams/code_editor/code-editor.js";
import { hintButton } from "/static/exams/hints/hints.js";
import { answerIn, enter } from "./answer.js";
import { autosave } from "./autosave.js";
import { jumpList } from "./jump.js";
import { followNews } from "./news.js";
import { sheetView } from "./reading.js";
import { trialButtons } from "./trials.js";

const byId = (id) => document.getElementById(id);

async function whileBusy(button, action) {
  if (button.hasAttribute("aria-busy")) return;
  button.setAttribute("aria-busy", "true");
  await action().catch((error) => toast(error.message, "bad"));
  button.removeAttribute("aria-busy");
}

function reloadAtTop() {
  history.scrollRestoration = "manual";
  location.reload();
}

export function answering(address, first) {
  const form = byId("answers");
  const cards = new Map([...form.querySelectorAll("[data-question]")].map((card) => [card.dataset.question, card]));
  const isAnswered = (card) => answerIn(card).trim() || card.querySelector("[data-unshown]");
  const unanswered = () => [...cards.values()].filter((card) => !isAnswered(card));
  const showJumps = jumpList(byId("progress"), () => [...cards.values()]);
  let changesFromElsewhere = 0;
  let files = null;

  function showProgress() {
    const open = unanswered();
    const label = (card) => card.querySelector("h2").textContent + (open.includes(card) ? ` · ${t("exams.js_sit_unanswered")}` : "");
    showJumps(t("exams.js_sit_progress", { done: cards.size - open.length, count: cards.size }), [...cards.values()].map(label));
  }

  function show(question, text) {
    const card = cards.get(question);
    if (!card) return;
    enter(card, text);
    card.querySelector("[data-unshown], [data-removed]")?.remove();
    showProgress();
  }

  function onState(state, error) {
    byId("saving").className = ["saving", "saved"].includes(state) ? "" : "bad toned";
    byId("saving").textContent = t(`exams.js_sit_${state}`, { cause: error?.message });
    const isUnasked = [...saver.disputed].some((question) => !cards.get(question)?.querySelector("[data-dispute]"));
    if (isUnasked || (error?.needsLogin && byId("logged-out").hidden)) news.checkQuietly();
  }

  function showDispute(question, theirs, entered) {
    const card = cards.get(question);
    if (card.querySelector("[data-dispute]")?.dataset.dispute === theirs) return;
    card.querySelector("[data-dispute]")?.remove();
    const choose = (isMine) => () => {
      notice.remove();
      if (!isMine) show(question, entered);
      saver.settle(question, theirs, isMine ? answerIn(card) : undefined);
    };
    const notice = el(
      "div",
      { class: "notice warn stack tight", role: "alert", "data-dispute": theirs },
      el("p", {}, t("exams.js_sit_dispute")),
      el("pre", { tabindex: 0 }, theirs.trim() ? theirs : t("exams.js_sit_unanswered")),
      el(
        "div",
        { class: "row" },
        el("button", { type: "button", class: "btn", onclick: choose(true) }, t("exams.js_sit_keep_mine")),
        el("button", { type: "button", class: "btn", onclick: choose(false) }, t("exams.js_sit_take_theirs")),
      ),
    );
    card.appendChild(notice).scrollIntoView({ block: "nearest" });
  }

  async function catchUp(state, askedAt) {
    if (state.phase !== "open") {
      saver.disputed.clear(); // they are now for the teacher to settle
      form.inert = true;
      // Files that are chosen, or on their way, can still reach the teacher as late.
      if ((await saver.flush()) && !files) reloadAtTop();
      return;
    }
    form.inert = false;
    byId("paper-changed").hidden = state.paper_digest === first.paper_digest;
    const changed = [];
    for (const question of state.paper_digest === first.paper_digest ? cards.keys() : saver.disputed) {
      const [text, entered] = [state.saved[question] ?? "", state.entered[question] ?? ""];
      if (saver.disputed.has(question)) showDispute(question, text, entered);
      else if (saver.isNews(question, text, askedAt)) {
        show(question, entered);
        saver.settle(question, text);
        changed.push(question);
      }
    }
    changesFromElsewhere += changed.length;
    if (changed.length) toast(t("exams.js_sit_updated", { ids: changed.join(", ") }), "info");
    if (changed.length && files) showPreview(null);
    saver.flush();
  }

  const onLate = (error) => error.code !== "exams.no_question" && news.checkQuietly();
  const saver = autosave(address, first.saved, { show, onState, onLate });
  const news = followNews(address, first, catchUp);

  /** The server hands in only the answers that the page has just shown to be its own. */
  async function handIn(path, body, warnings) {
    const changesBefore = changesFromElsewhere;
    if (!(await saver.flush())) throw new Error(byId("saving").textContent);
    const state = await news.check();
    if (changesFromElsewhere > changesBefore) throw new Error(t("exams.js_sit_look_again"));
    if (state.paper_digest !== first.paper_digest) throw new Error(byId("paper-changed").firstElementChild.textContent);
    const isFinal = form.dataset.resubmit === "false";
    const said = [...warnings, state.handed_in_at && t("exams.js_sit_replaces"), isFinal && t("exams.js_sit_final")].filter(Boolean);
    if (state.phase === "open" && said.length && !confirm([...said, t("exams.js_sit_confirm")].join("\n"))) return;
    await api("POST", `${address}/${path}?seen=${state.digest}`, body).catch((error) => {
      if (error.code?.startsWith("exams.not_open_")) return; // the page will say what counts
      news.checkQuietly();
      throw error;
    });
    reloadAtTop();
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

  for (const [question, card] of cards) {
    card.addEventListener("input", () => {
      card.querySelector("[data-unshown], [data-removed]")?.remove();
      saver.put(question, answerIn(card), news.secondsLeft());
      showProgress();
    });
    hintButton(card, (text) => api("POST", `${address}/hint`, { question_id: question, text }));
    trialButtons(card, (text, input) => api("POST", `${address}/run`, { question_id: question, text, input }));
  }
  form.querySelectorAll("[data-code]").forEach(answerEditor);
  form.addEventListener("submit", (event) => event.preventDefault());
  byId("upload").addEventListener("submit", (event) => {
    event.preventDefault();
    preview(event.target);
  });
  byId("paper-changed").querySelector("button").addEventListener("click", () => saver.flush().then(() => location.reload()));
  byId("drop-files").addEventListener("click", () => showPreview(null));
  byId("hand-in-files").addEventListener("click", ({ currentTarget }) => whileBusy(currentTarget, () => handIn("files", files, [])));
  byId("hand-in").addEventListener("click", ({ currentTarget }) => {
    const ids = unanswered().map((card) => card.dataset.question).join(", ");
    whileBusy(currentTarget, () => handIn("hand-in", undefined, [ids && t("exams.js_sit_missing", { ids })]));
  });
  showProgress();
  saver.flush();
}
