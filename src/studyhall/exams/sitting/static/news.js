// Keeps an open exam page up with the server: the opening, more time, the close, and an ended login.

import { api, t, toast } from "/static/web/kit.js";
import { logInAgain } from "/static/web/login-again.js";

const POLL_MS = 10000;
const PATIENCE_MS = 20000;
const WARNING_SECONDS = 300;
const DAY_SECONDS = 86400;
const byId = (id) => document.getElementById(id);

/** `onNews(state, askedAt)` is awaited after each poll. */
export function followNews(address, first, onNews) {
  let state = first;
  let end = null;
  let timer = null;
  let polls = Promise.resolve();

  /** Counts from the server's figure, since a student's clock may be wrong. */
  const setEnd = (from) => (end = state.seconds_left === null ? null : from + state.seconds_left * 1000);
  const secondsLeft = () => (end === null ? Infinity : Math.max(0, (end - Date.now()) / 1000));

  function showClock() {
    const left = Math.floor(secondsLeft());
    byId("clock").hidden = left >= DAY_SECONDS;
    if (byId("clock").hidden) return;
    byId("clock").classList.toggle("bad", left < WARNING_SECONDS);
    const time = new Date(left * 1000).toISOString().slice(11, 19);
    byId("clock").textContent = secondsLeft() ? t("exams.js_sit_left", { time }) : t("exams.js_sit_over");
  }

  function showDeadline({ closes_at: moment }) {
    const format = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
    const time = moment && format.format(new Date(moment));
    byId("due").hidden = !time;
    byId("due").lastElementChild.textContent = time;
    toast(t(time ? "exams.js_sit_new_deadline" : "exams.js_sit_no_deadline", { time }), "info");
  }

  async function poll() {
    clearTimeout(timer);
    const [askedAt, sentAt] = [performance.now(), Date.now()];
    try {
      const news = await api("GET", `${address}/news`, undefined, { asksLogin: false, signal: AbortSignal.timeout(PATIENCE_MS) });
      if (news.closes_at !== state.closes_at && news.phase === "open") showDeadline(news);
      state = news;
      setEnd(sentAt);
      byId("logged-out").hidden = byId("withdrawn").hidden = true;
      await onNews(state, askedAt);
      return state;
    } catch (error) {
      if (error.needsLogin && byId("logged-out").hidden) askForLogin();
      if (error.status === 404) byId("withdrawn").hidden = false;
      throw error;
    } finally {
      // A class that is let in or out together does not ask in the same instant.
      const untilEnd = secondsLeft() ? secondsLeft() * 1000 + Math.random() * 1500 : POLL_MS;
      if (!state.published) timer = setTimeout(checkQuietly, Math.min(POLL_MS, untilEnd));
    }
  }

  /** Resolves to the server's state, once the page has caught up with it. */
  const check = () => (polls = polls.catch(() => {}).then(poll));
  const checkQuietly = () => check().catch(() => {});

  async function askForLogin() {
    byId("logged-out").hidden = false;
    if (await logInAgain()) checkQuietly();
  }

  setEnd(Date.now());
  byId("logged-out").querySelector("button").addEventListener("click", askForLogin);
  addEventListener("focus", checkQuietly);
  addEventListener("online", checkQuietly);
  if (byId("clock")) {
    showClock();
    setInterval(showClock, 250);
  }
  timer = setTimeout(checkQuietly, Math.min(POLL_MS, secondsLeft() * 1000 + 1000 + Math.random() * 1500));
  return { check, checkQuietly, secondsLeft };
}
