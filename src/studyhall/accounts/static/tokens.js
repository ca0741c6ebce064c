const box = document.getElementById("new-token");

document.getElementById("token-form").addEventListener("api:done", ({ detail }) => {
  document.getElementById("secret").textContent = detail.token;
  box.showModal();
});
box.addEventListener("close", () => location.reload());
