// Calls that must reach the server some day. One is `{method, url, body, doneWith}`, the last being the error codes
// with which the server says that it has kept the body all the same.

import { kept } from "./kept.js";
import { api } from "./kit.js";

const PATIENCE_MS = 20000;
const KEEPALIVE_CHARACTERS = 15000; // browsers allow 64 KB in a request that outlives its page

export const outbox = {
  put: (name, call) => kept.set(`outbox:${name}`, call),
  list: (start = "") => kept.list(`outbox:${start}`).map(([name, call]) => [name.slice("outbox:".length), call]),

  /** Leaves a newer call that has taken the name. */
  drop(name, call) {
    if (JSON.stringify(kept.get(`outbox:${name}`)) === JSON.stringify(call)) kept.remove(`outbox:${name}`);
  },

  /** Resolves to null, or to an error that is among `doneWith`. Any other is thrown, and the call stays. */
  async deliver(name, call) {
    const keepalive = JSON.stringify(call.body).length < KEEPALIVE_CHARACTERS;
    const options = { keepalive, signal: AbortSignal.timeout(PATIENCE_MS), asksLogin: false };
    const outcome = await api(call.method, call.url, call.body, options).then(
      () => null,
      (error) => (call.doneWith.includes(error.code) ? error : Promise.reject(error)),
    );
    outbox.drop(name, call);
    return outcome;
  },
};
