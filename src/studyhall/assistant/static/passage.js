// The panel that shows a cited passage between its neighbours.

import { api, el, toast } from "../web/kit.js";

const panel = document.getElementById("passage");
const part = (name) => document.getElementById(`passage-${name}`);
let opener = null;

/** `html` is the server's rendering, in which the document's own markup is already text. */
function section(style, html) {
  return Object.assign(el("div", { class: `prose ${style}` }), { innerHTML: html });
}

async function open(passageId) {
  const passage = await api("GET", `/api/v1/passages/${passageId}`);
  const cited = section("cited", passage.html);
  part("source").textContent = passage.source;
  part("locator").textContent = passage.locator;
  part("link").href = passage.url;
  part("text").replaceChildren(section("around", passage.before_html), cited, section("around", passage.after_html));
  panel.hidden = false;
  panel.focus();
  part("text").scrollTop = cited.offsetTop - 60;
}

function close() {
  panel.hidden = true;
  opener?.focus();
}

document.getElementById("turns").addEventListener("click", (event) => {
  const link = event.target.closest('[data-source], a[href^="#source-"]');
  if (!link || event.ctrlKey || event.metaKey) return;
  const number = link.dataset.source ?? parseInt(link.hash.slice("#source-".length));
  const source = link.closest(".turn").querySelector(`[data-source="${number}"]`);
  if (link === source && !source.dataset.passage) return; // a web page, which the link itself opens
  event.preventDefault();
  opener = link;
  if (source?.dataset.passage) open(source.dataset.passage).catch((error) => toast(error.message, "bad"));
  else source?.click();
});
part("close").addEventListener("click", close);
document.addEventListener("keydown", ({ key }) => key === "Escape" && !panel.hidden && close());
