// Writes the bundle, and the licences of the packages that are in it.

import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const folder = "../../src/studyhall/exams/code_editor/static";
const { metafile } = await build({
  entryPoints: ["entry.js"],
  outfile: `${folder}/codemirror.js`,
  banner: { js: "// CodeMirror 6, built by `make codemirror`. Its licences are in codemirror-licences.txt." },
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2020",
  metafile: true,
});

const [{ inputs }] = Object.values(metafile.outputs);
const packages = new Set(Object.keys(inputs).flatMap((path) => path.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
const notices = [...packages].sort().map((path) => {
  const { name, version } = JSON.parse(readFileSync(`${path}/package.json`));
  return `${name} ${version}\n\n${readFileSync(`${path}/LICENSE`, "utf8").trim()}\n`;
});
writeFileSync(`${folder}/codemirror-licences.txt`, notices.join(`\n${"-".repeat(79)}\n\n`));
