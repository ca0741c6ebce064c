// Puts on each course's card how much awaits the teacher there.

import { api, el, t } from "/static/web/kit.js";

const counts = await api("GET", "/api/v1/insights/waiting").catch(() => ({}));
for (const row of document.querySelectorAll("[data-course]")) {
  const count = counts[row.dataset.course];
  if (count > 0) row.append(el("span", { class: "badge warn" }, t("web.js_tasks", { count })));
}
