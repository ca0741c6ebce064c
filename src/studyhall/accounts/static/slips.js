import { el } from "../web/kit.js";

const box = document.getElementById("slips");

function slip({ user, password }) {
  const paper = document.getElementById("slip").content.cloneNode(true);
  const parts = { ...user, password, address: location.origin };
  for (const part of paper.querySelectorAll("[data-part]")) part.textContent = parts[part.dataset.part];
  return paper;
}

document.addEventListener("api:done", ({ target, detail }) => {
  if (!("slips" in target.dataset)) return;
  const { created = detail.password ? [detail] : [], problems = [], summary = "" } = detail;
  if (!created.length && !summary) return location.reload();
  target.closest("dialog")?.close();
  box.querySelector("#slips-summary").textContent = summary;
  box.querySelector("#slips-problems").hidden = !problems.length;
  box.querySelector("#slips-problems ul").replaceChildren(...problems.map((text) => el("li", {}, text)));
  box.querySelector("#slips-issued").hidden = !created.length;
  box.querySelector(".slips").replaceChildren(...created.map(slip));
  box.showModal();
});
box.addEventListener("close", () => location.reload());
