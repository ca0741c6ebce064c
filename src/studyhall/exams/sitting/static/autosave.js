// Keeps the answers on this page and those on the server the same.
//
// Each change goes into the browser's outbox first. It names the saved answer that it replaces, so a tab or a
// computer that is behind cannot overwrite newer work: the server refuses, and the student chooses.

import { outbox } from "/static/web/outbox.js";

const PAUSE_MS = 2000;
const SHORTEST_PAUSE_MS = 200;
const RETRY_MS = 4000;
const DONE_WITH = ["exams.not_open_closed", "exams.not_open_handed_in", "exams.no_question"];

/**
 * `saved` has the server's answers. `page` has `show(question, text)`, `onState(state, error)`, and
 * `onLate(error)` for an answer that was kept for the teacher.
 */
export function autosave(address, saved, page) {
  const writer = [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join("");
  const known = new Map(Object.entries(saved)); // what each answer on the screen began from
  const waiting = new Map(outbox.list(address)); // at first, what earlier pages left unsent
  const disputed = new Set();
  const touched = new Map();
  let number = 0;
  let isKept = true;
  let isStuck = false;
  let timer = null;
  let queue = Promise.resolve();

  const callsFor = (question) => [...waiting].filter(([, call]) => call.body.question_id === question);
  const undisputed = () => [...waiting].filter(([, call]) => !disputed.has(call.body.question_id));

  async function send([name, call]) {
    const { question_id: question, text, edit } = call.body;
    try {
      const refusal = await outbox.deliver(name, call);
      if (!waiting.has(name)) return; // a newer one was quicker
      if (waiting.get(name) === call) waiting.delete(name);
      if (refusal) page.onLate(refusal);
      else if (edit.writer === writer) known.set(question, text);
    } catch (error) {
      if (error.code !== "exams.answer_changed_elsewhere") throw error;
      disputed.add(question);
    } finally {
      touched.set(question, performance.now());
    }
  }

  async function sendAll() {
    while (undisputed().length) await send(undisputed()[0]);
  }

  /** Resolves to whether everything is with the server. */
  function flush() {
    clearTimeout(timer);
    timer = null;
    if (!waiting.size) return queue.then(() => true);
    queue = queue.then(sendAll).then(
      () => page.onState(disputed.size ? "disputed" : "saved"),
      (error) => {
        page.onState(isKept ? "kept" : "failed", error);
        if (!error.status || error.status >= 500) timer ??= setTimeout(flush, RETRY_MS);
      },
    );
    return queue.then(() => !(isStuck = waiting.size > 0));
  }

  /** A save counts by when it arrives, so near the deadline none waits for the reply to the one before. */
  function flushAtOnce() {
    queue = Promise.allSettled([queue, ...undisputed().map(send)]);
    return flush();
  }

  function put(question, text, secondsLeft = Infinity) {
    const name = `${address}:${writer}:${question}`;
    const edit = { writer, number: (number += 1), replaces: known.get(question) ?? "" };
    const call = { method: "PUT", url: `${address}/answer`, body: { question_id: question, text, edit }, doneWith: DONE_WITH };
    if (!waiting.size) page.onState("saving");
    waiting.set(name, call);
    isKept = outbox.put(name, call);
    const pause = secondsLeft ? Math.min(Math.max((secondsLeft * 1000) / 3, SHORTEST_PAUSE_MS), PAUSE_MS) : PAUSE_MS;
    timer ??= setTimeout(pause < PAUSE_MS ? flushAtOnce : flush, pause);
  }

  /** Ends a dispute: the server's answer is the start again. With `mine`, that text replaces it. */
  function settle(question, theirs, mine) {
    for (const [name, call] of callsFor(question)) {
      outbox.drop(name, call);
      waiting.delete(name);
    }
    disputed.delete(question);
    known.set(question, theirs);
    if (mine !== undefined) put(question, mine);
    if (waiting.size) flush();
    else page.onState("saved");
  }

  /** Whether the server's answer, asked for at `askedAt`, was changed by somebody other than this page. */
  function isNews(question, text, askedAt) {
    const isBusy = callsFor(question).length > 0 || touched.get(question) > askedAt;
    return !isBusy && text !== (known.get(question) ?? "");
  }

  for (const { body } of waiting.values()) {
    known.set(body.question_id, body.text);
    page.show(body.question_id, body.text);
  }
  document.addEventListener("visibilitychange", flush);
  for (const event of ["online", "blur"]) addEventListener(event, flush);
  addEventListener("beforeunload", (event) => {
    if (waiting.size && (!isKept || isStuck)) event.preventDefault();
    flush();
  });
  return { put, flush, settle, isNews, disputed };
}
