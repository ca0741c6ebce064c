const form = document.querySelector("#edit form");

document.getElementById("people").addEventListener("click", ({ target }) => {
  if (!target.dataset.person) return;
  const person = JSON.parse(target.dataset.person);
  form.dataset.api = `PATCH /api/v1/users/${person.id}`;
  for (const name of ["name", "role", "student_number"]) form.elements[name].value = person[name] ?? "";
  form.elements.active.checked = person.active;
});
