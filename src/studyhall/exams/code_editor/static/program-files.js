// A program's files as one text. It mirrors exams/papers/program_files.py, and a test compares the two.

export const MOST_FILES = 100;
export const BINARY = "data:application/octet-stream;base64,";

// Python's \w, ^ and $ are spelt out, since JavaScript's differ.
const PART = String.raw`[\p{L}\p{N}_$][\p{L}\p{N}_$.+() \-]{0,79}`;
const NAME = `${PART}(?:/${PART}){0,9}`;
const LOOKS_LIKE = String.raw`(?===+> ${NAME} <==\r?(?![^\n]))`;
const HEADING = new RegExp(String.raw`(?<![^\n])==> (${NAME}) <==(?:\r?\n|$)`, "u");
const LIKE_A_HEADING = new RegExp(String.raw`(?<![^\n])${LOOKS_LIKE}`, "gu");
const ESCAPE = new RegExp(String.raw`(?<![^\n])=${LOOKS_LIKE}`, "gu");

export const isFileName = (name) => new RegExp(`^${NAME}$`, "u").test(name);

/** Files are a list of `{name, text}`, since an object would put a name such as "2" first. */
export const joinedFiles = (files) => files.map(({ name, text }) => `==> ${name} <==\n${text.replace(LIKE_A_HEADING, "=")}`).join("\n");

/** None if the text is a plain program. */
export function filesIn(text) {
  if (text.search(HEADING) !== 0) return [];
  const [, ...parts] = text.split(HEADING);
  const files = new Map();
  for (let at = 0; at < parts.length; at += 2) {
    const body = (at + 2 === parts.length ? parts[at + 1] : parts[at + 1].replace(/\n$/, "")).replace(ESCAPE, "");
    files.set(parts[at], files.has(parts[at]) ? `${files.get(parts[at])}\n${body}` : body);
  }
  return [...files].map(([name, body]) => ({ name, text: body }));
}

function decoded(bytes, encodings) {
  for (const encoding of encodings) {
    try {
      return new TextDecoder(encoding, { fatal: true }).decode(bytes);
    } catch {
      continue;
    }
  }
  return null;
}

/** An uploaded program, or null if it is not text. Editors on Chinese Windows still save in GBK. */
export function sourceText(bytes) {
  const isWide = bytes[0] === 0xff && bytes[1] === 0xfe;
  const text = decoded(bytes, isWide ? ["utf-16le"] : ["utf-8", "gb18030", "windows-1252"]);
  return text === null || text.includes("\0") ? null : text.replace(/\r\n?/g, "\n");
}

/** An uploaded file that a program is to read, with every byte kept. */
export function exactContent(bytes) {
  const text = decoded(bytes, ["utf-8"]);
  const isText = text !== null && !text.includes("\0") && !text.startsWith(BINARY);
  if (isText) return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? `\ufeff${text}` : text;
  return BINARY + btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}
