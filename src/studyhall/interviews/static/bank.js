// Sends a question's form, whose rows of key points do not fit the flat fields of `data-api`.

import { api, el } from "/static/web/kit.js";

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.saves) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  const data = new FormData(form);
  const followUps = data.getAll("follow_up");
  const points = data.getAll("point").map((text, index) => ({ text, follow_up: followUps[index] }));
  const question = Object.fromEntries(["text", "concept", "topic", "difficulty"].map((name) => [name, data.get(name)]));
  form.ariaBusy = "true";
  form.querySelector("[role=alert]")?.remove();
  try {
    await api(...form.dataset.saves.split(" "), { ...question, points: points.filter((point) => (point.text + point.follow_up).trim()) });
    location.reload();
  } catch (error) {
    form.append(el("p", { class: "notice bad", role: "alert" }, error.message));
    form.ariaBusy = null;
  }
});
