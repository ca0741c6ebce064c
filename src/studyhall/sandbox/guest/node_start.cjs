// Runs before a JavaScript program, and gives it the input and output that it has on a student's computer.
"use strict";
const fs = require("fs");

const { ASKS_QUESTIONS, NO_PROMPTS } = process.env;
for (const name of Object.keys(process.env)) delete process.env[name];

// Otherwise `process.exit` drops whatever a full pipe had not yet taken.
for (const stream of [process.stdout, process.stderr]) stream._handle?.setBlocking?.(true);

let unread = null;

/** With its line end. Empty once the input has ended. */
function nextLine() {
  unread ??= fs.readFileSync(0);
  const line = unread.subarray(0, unread.indexOf("\n") + 1 || unread.length);
  unread = unread.subarray(line.length);
  return line;
}

// A browser shows the question in a dialog, so it is no part of the output.
globalThis.prompt = () => {
  const line = nextLine();
  return line.length ? line.toString().replace(/\r?\n$/, "") : null;
};
globalThis.alert = (message = "") => console.log(String(message));

// `readline` drops each line that comes while no question is open, and a file's lines all come at once.
// A person types the next only when the program asks, or has nothing else to do.
if (ASKS_QUESTIONS) {
  const keyboard = Object.assign(new (require("stream").Readable)({ read() {} }), { fd: 0 });
  let hasEnded = false;
  const type = () => {
    if (hasEnded) return;
    const line = nextLine();
    hasEnded = !line.length;
    keyboard.push(hasEnded ? null : line.at(-1) === 10 ? line : `${line}\n`);
  };
  Object.defineProperty(process, "stdin", { value: keyboard });
  process.on("beforeExit", () => {
    const isHeard = keyboard.readableFlowing || keyboard.listenerCount("readable");
    if (isHeard && !hasEnded) setImmediate(type);
  });
  for (const { prototype } of [require("readline").Interface, require("readline/promises").Interface]) {
    prototype.question = new Proxy(prototype.question, {
      apply(ask, self, [query, ...rest]) {
        setImmediate(type);
        return ask.call(self, NO_PROMPTS ? "" : query, ...rest);
      },
    });
  }
}

// As a script, so that what it declares is global. The program may still declare the same names for itself.
const setup = `${__dirname}/setup.js`;
if (fs.existsSync(setup)) {
  globalThis.require = require("module").createRequire(`${process.cwd()}/setup.js`);
  require("vm").runInThisContext(fs.readFileSync(setup, "utf8"), { filename: "setup.js" });
}
