// Opens the advice that a link points to, and all of it for printing.

const notes = [...document.querySelectorAll(".sheet details")];

document.getElementById("print").addEventListener("click", () => print());

document.addEventListener("click", ({ target }) => {
  const link = target.closest("a[href^='#issue-']");
  if (link) document.querySelector(link.hash).open = true;
});

addEventListener("beforeprint", () => {
  const closed = notes.filter((note) => !note.open);
  for (const note of closed) note.open = true;
  addEventListener("afterprint", () => closed.forEach((note) => (note.open = false)), { once: true });
});
