// Mends an ended login without leaving the page, so that nothing typed on it is lost.

import { api, el, t } from "./kit.js";

const meta = (page, name) => page.querySelector(`meta[name=${name}]`);
const me = meta(document, "user").dataset;
const loginPage = (path) => `${path}?next=${encodeURIComponent(location.pathname + location.search)}`;
let asking = null;

/** Whether this page's person has logged in again in another tab. If so, this page joins that login. */
export async function joinLogin() {
  const response = await fetch("/account").catch(() => null);
  const page = new DOMParser().parseFromString(response?.ok ? await response.text() : "", "text/html");
  if (meta(page, "user")?.dataset.id !== me.id) return false;
  meta(document, "csrf-token").content = meta(page, "csrf-token").content;
  return true;
}

function ask(resolve) {
  const password = el("input", { type: "password", autocomplete: "current-password", required: true });
  const failure = el("p", { class: "notice bad", role: "alert", hidden: true });
  async function logIn(event) {
    event.preventDefault();
    try {
      const { user, csrf_token } = await api("POST", "/api/v1/login", { username: me.username, school: me.school, password: password.value });
      meta(document, "csrf-token").content = csrf_token;
      if (user.must_change_password) location.assign(loginPage("/first-password"));
      else dialog.close("done");
    } catch (error) {
      Object.assign(failure, { hidden: false, textContent: error.message });
    }
  }
  // The heading takes the focus, so that a sentence being typed does not run on into the password.
  const dialog = el(
    "dialog",
    { id: "login-again", "aria-labelledby": "login-again-heading" },
    el("h2", { id: "login-again-heading", tabindex: -1, autofocus: true }, t("web.js_login_ended")),
    el(
      "form",
      { class: "stack", onsubmit: logIn },
      el("p", {}, t("web.js_login_again", { name: me.username })),
      el("label", { class: "field" }, el("span", {}, t("web.js_password")), password),
      failure,
      el(
        "div",
        { class: "row end" },
        el("a", { class: "grow", href: loginPage("/login"), target: "_blank" }, t("web.js_login_elsewhere")),
        el("button", { type: "button", class: "btn ghost", onclick: () => dialog.close() }, t("web.js_not_now")),
        el("button", { class: "btn primary" }, t("web.js_log_in")),
      ),
    ),
  );
  const onReturn = async () => (await joinLogin()) && dialog.close("done");
  addEventListener("focus", onReturn);
  dialog.addEventListener("close", () => {
    removeEventListener("focus", onReturn);
    dialog.remove();
    asking = null;
    resolve(dialog.returnValue === "done");
  });
  document.body.appendChild(dialog).showModal();
}

/** Resolves to whether the person is logged in again. */
export const logInAgain = () => (asking ??= new Promise(ask));
