import { el } from "../web/kit.js";

const box = document.getElementById("slips");
let unkept = false;

function slip({ user, password }) {
  const paper = document.getElementById("slip").content.cloneNode(true);
  const parts = { ...user, password, address: location.origin };
  for (const part of paper.querySelectorAll("[data-part]")) part.textContent = parts[part.dataset.part];
  return paper;
}

function asText(paper) {
  const facts = [...paper.querySelectorAll("dt")].map((term) => `${term.textContent}: ${term.nextElementSibling.textContent}`);
  return [paper.firstElementChild.textContent, ...facts, "", ""].join("\r\n");
}

document.addEventListener("api:done", ({ target, detail }) => {
  if (!("slips" in target.dataset)) return;
  const { created = detail.password ? [detail] : [], problems = [], summary = "" } = detail;
  if (!created.length && !summary) return location.reload();
  target.closest("dialog")?.close();
  box.querySelector("#slips-summary").textContent = summary;
  box.querySelector("#slips-summary").hidden = !summary;
  box.querySelector("#slips-local").hidden = !/^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])$/.test(location.hostname);
  box.querySelector("#slips-problems").hidden = !problems.length;
  box.querySelector("#slips-problems ul").replaceChildren(...problems.map((text) => el("li", {}, text)));
  box.querySelector("#slips-issued").hidden = !created.length;
  box.querySelector(".slips").replaceChildren(...created.map(slip));
  const text = [...box.querySelectorAll(".slip")].map(asText);
  box.querySelector("#slips-file").href = URL.createObjectURL(new Blob(["\ufeff", ...text], { type: "text/plain" }));
  unkept = created.length > 1; // one password is soon made again, but not a class's
  box.showModal();
});
box.addEventListener("click", ({ target }) => (unkept &&= !target.closest("[data-keeps]")));
box.addEventListener("close", () => {
  if (unkept && !confirm(box.querySelector("[data-unkept]").dataset.unkept)) return box.showModal();
  unkept = false;
  location.reload();
});
addEventListener("afterprint", () => (unkept = false));
addEventListener("beforeunload", (event) => unkept && event.preventDefault());
