// Shows the result of the model's test in its card.

import { t } from "../web/kit.js";

const card = document.getElementById("part-model");

card.addEventListener("api:done", ({ detail: check }) => {
  const badge = card.querySelector(".badge");
  badge.className = `badge ${check.state === "ok" ? "ok" : "bad"}`;
  badge.textContent = t(`server.js_state_${check.state}`);
  card.querySelector("p").textContent = check.detail;
});
