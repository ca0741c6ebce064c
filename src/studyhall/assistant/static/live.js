// A reply while it streams.

import { el, icon, t } from "../web/kit.js";

/** Yields the events of each chunk that arrives. Comment lines, which keep the connection open, are skipped. */
export async function* readEvents(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop();
    yield lines.filter((line) => line.startsWith("data:")).map((line) => JSON.parse(line.slice(5)));
  }
}

function inline(text) {
  return text.split(/(`[^`\n]+`|\*\*[^*\n]+\*\*)/).map((part, place) => {
    if (place % 2 === 0) return part.replace(/\\([^\w\s])/g, "$1");
    return part[0] === "`" ? el("code", {}, part.slice(1, -1)) : el("strong", {}, part.slice(2, -2));
  });
}

/** Enough of Markdown to read by, until the server's rendering replaces it. */
function sketch(markdown) {
  return markdown
    .replace(/^> ?/gm, "")
    .split(/^ *```.*$/m)
    .map((part, place) => (place % 2 ? el("pre", {}, part.slice(1)) : el("p", { class: "as-typed" }, inline(part.trim()))));
}

export class LiveTurn {
  #text = "";
  #route = el("div");
  #answer = el("div", { class: "prose answer" });
  #status = el("p", { class: "working" }, t("assistant.js_reading"));
  #reply = el("div", { class: "reply stack" }, this.#route, this.#answer, this.#status);

  constructor(message) {
    this.element = el("article", { class: "turn" }, el("p", { class: "said as-typed" }, message), this.#reply);
  }

  show(events) {
    for (const event of events) {
      if (event.type === "token") this.#text += event.content;
      if (event.type === "progress") this.#status.textContent = event.label;
      if (event.type === "error") this.#reply.append(el("p", { class: "notice bad" }, event.message));
      if (event.type === "routing_decision") {
        this.#route.append(el("span", { class: "badge accent" }, icon("spark"), event.agent_display));
      }
    }
    if (this.#text) this.#answer.replaceChildren(...sketch(this.#text));
  }

  end(note, style) {
    Object.assign(this.#status, { textContent: note, className: style, hidden: !note });
  }
}
