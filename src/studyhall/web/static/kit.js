// What every page's script builds on: messages, elements, and calls to the API.

const messages = JSON.parse(document.getElementById("messages").textContent);

export function t(key, params = {}) {
  return messages[key].replace(/\{(\w+)\}/g, (_, name) => params[name]);
}

/** An element. Strings among the children stay text. */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter((child) => child != null && child !== false));
  return element;
}

export function icon(name) {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  use.setAttribute("href", `/static/web/icons.svg#${name}`);
  svg.append(use);
  return svg;
}

/** The server writes times in UTC. */
export function showLocalTimes(root) {
  const format = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
  for (const time of root.querySelectorAll("time[datetime]")) time.textContent = format.format(new Date(time.dateTime));
}

export function toast(text, tone = "ok") {
  const note = el("div", { class: `notice ${tone}`, onclick: () => note.remove() }, text);
  const shelf = document.getElementById("toasts");
  shelf.append(note);
  // Shown anew, it comes above a dialog that is open.
  shelf.hidePopover?.();
  shelf.showPopover?.();
  setTimeout(() => note.remove(), tone === "ok" ? 4000 : 10000);
}

/** True for an Enter that is meant as one. Safari reports the Enter that ends a composition with code 229. */
export function isPlainEnter(event) {
  return event.key === "Enter" && !event.shiftKey && !event.isComposing && event.keyCode !== 229;
}

export class ApiError extends Error {
  constructor(status, body) {
    super(body?.detail ?? t({ 0: "web.js_offline", 413: "web.js_too_large" }[status] ?? "web.js_failed", { status }));
    this.status = status;
    this.code = body?.code;
    this.needsLogin = ["accounts.login_needed", "accounts.stale_page"].includes(this.code);
    if (this.needsLogin) this.message = t("web.js_login_ended");
  }
}

const csrfToken = () => document.querySelector("meta[name=csrf-token]").content;

/** If the page's login has ended, gets another and makes the call again. The server did nothing the first time. */
async function withLogin(url, call, asksLogin = true) {
  try {
    return await call();
  } catch (error) {
    if (!error.needsLogin || !document.querySelector("meta[name=user]").dataset.id) throw error;
    const { joinLogin, logInAgain } = await import("./login-again.js");
    if (error.status === 403 && (await joinLogin())) return call();
    if (url.endsWith("/logout")) return new Response(null, { status: 204 });
    if (asksLogin && (await logInAgain())) return call();
    throw error;
  }
}

/** The response, unread. A failure throws an ApiError whose message can be shown as it is. */
export function send(method, url, body, { asksLogin, ...options } = {}) {
  const isJson = body !== undefined && !(body instanceof FormData);
  async function call() {
    const headers = { "X-CSRF-Token": csrfToken(), ...(isJson && { "Content-Type": "application/json" }) };
    const response = await fetch(url, { method, headers, body: isJson ? JSON.stringify(body) : body, ...options }).catch((error) => {
      throw error.name === "AbortError" ? error : new ApiError(0);
    });
    if (!response.ok) throw new ApiError(response.status, await response.json().catch(() => null));
    return response;
  }
  return withLogin(url, call, asksLogin);
}

export async function api(method, url, body, options) {
  const response = await send(method, url, body, options);
  return response.status === 204 ? null : response.json();
}

/** Like `api`, for FormData, and reports the share sent so far, which `fetch` cannot. */
export const upload = (method, url, body, onProgress) => withLogin(url, () => uploadOnce(method, url, body, onProgress));

function uploadOnce(method, url, body, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(method, url);
    request.setRequestHeader("X-CSRF-Token", csrfToken());
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onerror = () => reject(new ApiError(0));
    request.onload = () => (request.status < 400 ? resolve(request.response) : reject(new ApiError(request.status, request.response)));
    request.send(body);
  });
}

/** Resolves with the job's last status. A server that is restarting is waited for. */
export async function watchJob(id, onProgress = () => {}) {
  for (;;) {
    try {
      const job = await api("GET", `/api/v1/jobs/${id}`);
      if (job.state === "done" || job.state === "failed") return job;
      onProgress(job);
    } catch (error) {
      if (error.status >= 400 && error.status < 500) return { state: "failed", error: error.message };
    }
    await new Promise((resolve) => setTimeout(resolve, 800));
  }
}
