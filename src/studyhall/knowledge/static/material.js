// Brings a cited passage into view, and points the one "replace" dialog at the chosen document.

const cited = document.getElementById("cited");
cited?.scrollIntoView();
cited?.focus({ preventScroll: true });

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-replaces]");
  if (!button) return;
  const form = document.querySelector("#replace form");
  form.dataset.api = `PUT ${button.dataset.replaces}`;
  form.querySelector("[data-replaced]").textContent = button.dataset.name;
  form.querySelector("[role=alert]")?.remove();
});
