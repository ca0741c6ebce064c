const form = document.querySelector("#rename form");

document.getElementById("members").addEventListener("click", ({ target }) => {
  if (!target.dataset.renames) return;
  form.dataset.api = `PATCH ${target.dataset.renames}`;
  form.elements.name.value = target.dataset.name;
});
