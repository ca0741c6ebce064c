// Sends answers one at a time and in order, so that an older text never overwrites a newer one.

import { api } from "/static/web/kit.js";

const PAUSE_MS = 600;
const RETRY_MS = 4000;
const KEEPALIVE_CHARACTERS = 15000; // browsers allow 64 KB in a request that outlives its page

export function autosave(address, onState) {
  const waiting = new Map();
  let timer = null;
  let queue = Promise.resolve();

  async function sendAll() {
    while (waiting.size) {
      const [[question, text]] = waiting;
      await api("PUT", address, { question_id: question, text }, { keepalive: text.length < KEEPALIVE_CHARACTERS });
      if (waiting.get(question) === text) waiting.delete(question);
    }
  }

  /** Resolves to whether everything is saved. */
  function flush() {
    clearTimeout(timer);
    timer = null;
    queue = queue.then(sendAll).then(
      () => (onState("saved"), true),
      (error) => {
        onState("failed", error);
        if (!error.status || error.status >= 500) timer ??= setTimeout(flush, RETRY_MS);
        return false;
      },
    );
    return queue;
  }

  function put(question, text) {
    waiting.set(question, text);
    onState("saving");
    timer ??= setTimeout(flush, PAUSE_MS);
  }

  document.addEventListener("visibilitychange", () => waiting.size && flush());
  addEventListener("beforeunload", (event) => waiting.size && event.preventDefault());
  return { put, flush };
}
