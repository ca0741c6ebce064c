// Shows a teacher how much awaits them: on each course's card, or on the tab where it is dealt with.

import { api, el, t } from "./kit.js";

const tabs = document.querySelector("[data-course-tabs]");

if (tabs) {
  const slug = encodeURIComponent(tabs.dataset.courseTabs);
  const tasks = await api("GET", `/api/v1/courses/${slug}/insights/waiting`).catch(() => []);
  for (const tab of tabs.children) {
    const here = tasks.filter(({ kind }) => tab.pathname.endsWith({ questions: "/questions", wordings: "/questions", failed_job: "/insights" }[kind] ?? "/exams"));
    const count = here.reduce((sum, task) => sum + task.count, 0);
    if (count) tab.append(el("span", { class: "badge warn", title: t("web.js_tasks", { count }) }, count));
  }
} else {
  const counts = await api("GET", "/api/v1/insights/waiting").catch(() => ({}));
  for (const row of document.querySelectorAll("[data-course]")) {
    const count = counts[row.dataset.course];
    if (count > 0) row.append(el("span", { class: "badge warn" }, t("web.js_tasks", { count })));
  }
}
