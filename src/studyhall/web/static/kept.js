// What a person has typed and the server does not have yet. It outlives the tab, and only their own pages see it.

const LIFETIME_MS = 30 * 24 * 3600 * 1000;
const PREFIX = `kept:${document.querySelector("meta[name=user]").dataset.id}:`;

// A browser may be set to refuse storage, or be full.
function stored(use, otherwise) {
  try {
    return use(localStorage);
  } catch {
    return otherwise;
  }
}

const entryAt = (key) => stored((storage) => JSON.parse(storage.getItem(key)), null);
const keysFrom = (start) => stored((storage) => Object.keys(storage).filter((key) => key.startsWith(start)), []);

export const kept = {
  get: (name) => entryAt(PREFIX + name)?.value,
  /** False if the browser would not store it. */
  set: (name, value) => stored((storage) => (storage.setItem(PREFIX + name, JSON.stringify({ at: Date.now(), value })), true), false),
  remove: (name) => stored((storage) => storage.removeItem(PREFIX + name)),
  /** The `[name, value]` of all whose name starts so, the oldest first. */
  list: (start) =>
    keysFrom(PREFIX + start)
      .map((key) => [key.slice(PREFIX.length), entryAt(key)])
      .filter(([, entry]) => entry)
      .sort(([, one], [, other]) => one.at - other.at)
      .map(([name, { value }]) => [name, value]),
};

for (const key of keysFrom("kept:")) if (Date.now() - entryAt(key)?.at > LIFETIME_MS) localStorage.removeItem(key);
