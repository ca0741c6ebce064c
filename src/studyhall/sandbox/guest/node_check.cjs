// Stands in for a compiler: reads the first file and those that it names, and runs none of them.
"use strict";
const fs = require("fs");
const path = require("path");
const vm = require("vm");

const [first, ...others] = process.argv.slice(2);
const MODULE_SYNTAX = /^\s*(?:import(?:\s+[\w$]|\s*[*{"'.])|export\s*[\w*{])/m;
const NAMED_FILE = /(?:\brequire\s*\(|\bimport\s*\(?|\bfrom)\s*["'](\.\.?\/[^"'\n]+)["']/g;
Error.stackTraceLimit = 0;

function insist(read) {
  try {
    read();
  } catch (error) {
    fs.writeSync(2, error.stack);
    process.exit(1);
  }
}

/** Whether it is an ES module. */
function check(name, text) {
  const asScript = () => vm.compileFunction(text, ["exports", "require", "module"], { filename: name });
  const asModule = () => new vm.SourceTextModule(text, { identifier: name });
  const fails = (read) => {
    try {
      return !read();
    } catch {
      return true;
    }
  };
  const isModule =
    name.endsWith(".mjs") ||
    (!name.endsWith(".cjs") && fails(asScript) && (MODULE_SYNTAX.test(text) || !fails(asModule)));
  if (isModule) asModule(); // only Node's own report of an uncaught error has its line
  else insist(asScript);
  return isModule;
}

const setup = path.join(__dirname, "setup.js");
if (fs.existsSync(setup)) {
  insist(() => new vm.Script(fs.readFileSync(setup, "utf8"), { filename: "setup.js" }));
}

const reached = new Set([first]);
for (const name of reached) {
  const text = fs.readFileSync(name, "utf8").replace(/^\uFEFF/, "");
  // Before 20.19, Node takes a `.js` file for a module only if a `package.json` says so.
  if (check(name, text) && name.endsWith(".js") && !process.features.require_module) {
    if (!fs.existsSync("package.json")) fs.writeFileSync("package.json", '{"type": "module"}');
  }
  for (const [, named] of text.matchAll(NAMED_FILE)) {
    const stem = path.join(path.dirname(name), named);
    const found = [stem, `${stem}.js`, `${stem}/index.js`].find((one) => others.includes(one));
    if (found) reached.add(found);
  }
}
