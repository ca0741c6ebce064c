import { el, isPlainEnter, send, t } from "../web/kit.js";
import { LiveTurn, readEvents } from "./live.js";
import "./passage.js";

const [composer, turns, scroller, sendButton, stopButton] = ["composer", "turns", "scroller", "send", "stop"].map(
  (id) => document.getElementById(id),
);
const box = composer.elements.message;
const session = composer.dataset.session;
let running = null;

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

function setRunning(controller) {
  running = controller;
  if (document.activeElement === (controller ? sendButton : stopButton)) box.focus();
  sendButton.hidden = Boolean(controller);
  stopButton.hidden = !controller;
}

function listInHistory(message) {
  if (document.querySelector("#history [aria-current]")) return;
  const href = `/chat?${new URLSearchParams({ session })}`;
  history.replaceState(null, "", href);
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
  document.getElementById("welcome")?.remove();
  const live = new LiveTurn(message);
  turns.append(live.element);
  toEnd();
  let done = null;
  try {
    const body = { message, agent_type, session_id: session, course: composer.elements.course.value };
    const response = await send("POST", "/api/v1/unified/stream", body, { signal: running.signal });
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
  if (!done && !running.signal.aborted && !box.value) {
    box.value = message; // so that nothing typed is lost
    fitBox();
  }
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
box.addEventListener("input", fitBox);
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

toEnd();
