// Runs the answer, and then one test's statements, which see its top-level names.
const [name, isModule] = PROGRAM;
const { process, console, JSON, Object, String } = globalThis; // the answer may take these names
const fs = require("fs");
const path = require("path").resolve(name);
const vm = require("vm");
const { writeSync } = fs;
const { setImmediate } = require("timers");

const [start, seal, code, catches, hasInput, waits] = JSON.parse(fs.readFileSync("studyhall_case", "utf8"));
fs.unlinkSync("studyhall_case");
const EXIT = Symbol("exit");

function fail(error) {
  if (!process.exitCode) console.error(error);
  process.exitCode = 1;
}

async function runAnswer() {
  globalThis.module = { exports: {} };
  globalThis.require = require("module").createRequire(path);
  globalThis.require.main = hasInput ? globalThis.module : undefined;
  Object.assign(globalThis, { exports: globalThis.module.exports, __filename: path, __dirname: process.cwd() });
  if (isModule) return import(path);
  let script;
  try {
    script = new vm.Script(fs.readFileSync(path, "utf8"), name);
  } catch (error) {
    writeSync(2, `studyhall_not_compiled\n${error.stack.split("\n    at ")[0]}`);
    process.reallyExit(1);
  }
  script.runInThisContext();
}

// What it exports is in a test's reach too, unless it declares that name.
function share(exported) {
  const named = typeof exported === "function" && exported.name ? [[exported.name, exported]] : [];
  for (const [key, value] of [...named, ...Object.entries(Object(exported))]) {
    if (Object.getOwnPropertyDescriptor(globalThis, key)?.configurable === false) continue;
    Object.defineProperty(globalThis, key, { value, writable: true, configurable: true });
  }
}

// Until the timers and promises of its trial lines have run out.
async function idle(stop) {
  process.on("uncaughtException", stop);
  await new Promise((resolve) => process.once("beforeExit", () => setImmediate(resolve)));
  process.off("uncaughtException", stop);
}

async function main() {
  const exit = process.exit;
  process.exit = (status) => { // one among its trial lines ends only those
    process.exitCode = status;
    throw EXIT;
  };
  const stop = (error) => error === EXIT || fail(error);
  const loading = runAnswer().catch(stop);
  if (waits) await idle(stop);
  process.exit = exit;
  share(isModule ? (await loading)?.default : globalThis.module?.exports);
  await loading;
  process.stdout.write(start);
  let raised = "";
  const wrapped = `(async () => {${code}\n})`;
  const statements = isModule
    ? (globalThis.studyhall_eval ?? eval)(`${wrapped}//# sourceURL=test`)
    : vm.runInThisContext(wrapped, "test");
  try {
    await statements();
  } catch (error) {
    if (!catches) throw error;
    for (let kind = Object(error); (kind = Object.getPrototypeOf(kind)); ) raised += `${kind.constructor?.name} `;
    raised += `${error?.name ?? ""}\n${String(error?.message ?? error).slice(0, 1000)}`;
  }
  process.stderr.write(seal + raised + seal);
}

main().catch(fail);
