import { kept } from "../web/kept.js";
import { el, isPlainEnter, send, t } from "../web/kit.js";
import { LiveTurn, readEvents } from "./live.js";
import "./passage.js";

const [composer, turns, scroller, sendButton, stopButton] = ["composer", "turns", "scroller", "send", "stop"].map(
  (id) => document.getElementById(id),
);
const box = composer.elements.message;
const session = composer.dataset.session;
let running = null;
/** The message on its way, until the server has said that it is stored. */
let unconfirmed = "";

/** A new conversation gets another id at each load, until its first message puts one in the address. */
const draftName = () => `chat:${new URLSearchParams(location.search).get("session") ?? ""}`;

function keep() {
  if (box.value || unconfirmed) kept.set(draftName(), { typed: box.value, unconfirmed });
  else kept.remove(draftName());
}

function toEnd() {
  scroller.scrollTop = scroller.scrollHeight;
}

/** Follows a growing answer, unless the reader has scrolled away from its end. */
function following(change) {
  const atEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 80;
  change();
  if (atEnd) toEnd();
}

function fitBox() {
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight}px`;
}

function putBack(...texts) {
  box.value = [...new Set(texts)].filter(Boolean).join("\n\n");
  fitBox();
}

function setRunning(controller) {
  running = controller;
  if (document.activeElement === (controller ? sendButton : stopButton)) box.focus();
  sendButton.hidden = Boolean(controller);
  stopButton.hidden = !controller;
}

function listInHistory(message) {
  if (document.querySelector("#history [aria-current]")) return;
  const href = `/chat?${new URLSearchParams({ session })}`;
  kept.remove(draftName());
  history.replaceState(null, "", href);
  keep();
  document.getElementById("history").prepend(el("li", {}, el("a", { href, "aria-current": "true" }, message.slice(0, 60))));
}

/** Puts the server's own rendering of a turn, with its links and cards, in place of `element`. */
async function settle(element, turn) {
  const response = await send("GET", `/chat/turn?${new URLSearchParams({ session, turn })}`);
  const settled = new DOMParser().parseFromString(await response.text(), "text/html").querySelector(".turn");
  if (!settled) return;
  following(() => element.replaceWith(settled));
  if (settled.offsetTop < scroller.scrollTop && settled === turns.lastElementChild) scroller.scrollTop = settled.offsetTop - 16;
  document.getElementById("announcer").textContent = settled.querySelector(".reply").textContent;
}

async function ask(message, agent_type) {
  if (running || !message.trim()) return;
  setRunning(new AbortController());
  unconfirmed = message;
  keep();
  document.getElementById("welcome")?.remove();
  const live = new LiveTurn(message);
  turns.append(live.element);
  toEnd();
  let [done, isHeard] = [null, false];
  try {
    const body = { message, agent_type, session_id: session, course: composer.elements.course.value };
    const response = await send("POST", "/api/v1/unified/stream", body, { signal: running.signal });
    isHeard = true;
    listInHistory(message);
    for await (const events of readEvents(response)) {
      following(() => live.show(events));
      done ??= events.find((event) => event.type === "done");
    }
    live.end(done ? "" : t("assistant.js_broken"), "notice bad");
    if (done?.turn_id) await settle(live.element, done.turn_id);
  } catch (error) {
    if (error.name === "AbortError") live.end(t("assistant.js_stopped"), "muted");
    else live.end(error.name === "TypeError" ? t("assistant.js_broken") : error.message, "notice bad");
  }
  if (!done?.turn_id && !(isHeard && running.signal.aborted)) putBack(message, box.value);
  unconfirmed = "";
  keep();
  setRunning(null);
}

composer.addEventListener("submit", (event) => {
  event.preventDefault();
  if (running) return;
  const message = box.value;
  box.value = "";
  fitBox();
  ask(message);
});
box.addEventListener("input", () => {
  fitBox();
  keep();
});
box.addEventListener("keydown", (event) => {
  if (!isPlainEnter(event)) return;
  event.preventDefault();
  composer.requestSubmit();
});
stopButton.addEventListener("click", () => running?.abort());

turns.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-suggestion], [data-agent]");
  if (button?.dataset.agent) ask(button.closest(".turn").querySelector(".said").textContent, button.dataset.agent);
  else if (button) ask(button.textContent.trim());
});
turns.addEventListener("api:done", ({ target }) => {
  const turn = target.closest(".turn");
  settle(turn, turn.dataset.turn);
});

const draft = kept.get(draftName());
if (draft) {
  const lastSaid = [...turns.querySelectorAll(".said")].at(-1)?.textContent;
  putBack(draft.unconfirmed.trim() === lastSaid ? "" : draft.unconfirmed, draft.typed);
  keep();
}
toEnd();
