"""The LaTeX of a Kattis statement as Markdown. A command that is not known keeps its words, and is named."""

import re
import unicodedata
from collections.abc import Callable

from studyhall.core.errors import TooLarge
from studyhall.exams.papers.importing.found import Note
from studyhall.exams.papers.importing.packages.statements import ProblemStatement, fenced, markdown_table

_TOKEN = re.compile(
    r"\\begin\{(?P<listing>verbatim|lstlisting)\}(?:\[[^\]\n]{0,200}\])?(?P<code>.*?)(?:\\end\{(?P=listing)\}|\Z)"
    r"|\\verb(?P<bar>[^\w\s])(?P<span>[^\n]{0,300}?)(?P=bar)"
    r"|(?:\$\$|\\\[|\\begin\{(?:equation|displaymath)\*?\})(?P<shown>.*?)"
    r"(?:\$\$|\\\]|\\end\{(?:equation|displaymath)\*?\}|\Z)"
    r"|(?P<aligned>\\begin\{(?P<rows>(?:align|eqnarray|gather)\*?)\}.*?(?:\\end\{(?P=rows)\}|\Z))"
    r"|\\\((?P<round>.*?)(?:\\\)|\Z)|\$(?P<inline>(?:[^$\\]|\\.)*)\$?"
    r"|%[^\n]*(?:\n[ \t]*(?!\s))?|\\(?P<command>[A-Za-z]+\*?|.)"
    r"|``|`[^`'\n\\${}]{1,40}`(?!`)|''|-{2,3}|\s+|[^\W_]+|.",
    re.S,
)
_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|def)\s?\{?\s?\\([A-Za-z]+)\s?\}?\s?\{((?:[^{}]|\{[^{}]{0,99}\}){0,99})\}"
)
_INPUT = re.compile(
    r"\\begin\{(?P<listing>verbatim|lstlisting)\}.*?(?:\\end\{(?P=listing)\}|\Z)|%[^\n]*"
    r"|\\verb(?P<bar>[^\w\s])[^\n]{0,300}?(?P=bar)"
    r"|\\(?P<how>input|include|[vV]erbatim[iI]nput|lstinputlisting)(?:\[[^\]\n]{0,200}\])?"
    r"(?: ?\{(?P<path>[^{}\n]{1,200})\}| (?P<bare>[\w./-]{1,200}))|\\.",
    re.S,
)
_TYPED = {"``": "“", "''": "”", "`": "‘", "--": "–", "---": "—", "~": " "}
_MARKS = {"textbf": "**", "emph": "*", "textit": "*", "texttt": "`", "t": "`", "sout": "~~"}
_HEADINGS = {"section": "##", "subsection": "###", "subsubsection": "###", "paragraph": "###"}
_ACCENTS = dict(zip("'`^\"~cv", "\u0301\u0300\u0302\u0308\u0303\u0327\u030c", strict=True))
_SIGNS = {
    "aa": "å", "AA": "Å", "o": "ø", "O": "Ø", "ae": "æ", "ss": "ß", "LaTeX": "LaTeX", "-": "", "/": "",
    "ldots": "…", "dots": "…", "textellipsis": "…", "textbackslash": "\\", "textasciitilde": "~",
    "textless": "<", "textgreater": ">", "$": "\\$", **{sign: sign for sign in "{}%&#_"},
}  # fmt: skip
_SKIPPED = {"vspace": 1, "hspace": 1, "label": 1, "cline": 1, "multicolumn": 2, "multirow": 2, "textcolor": 1}
"""With so many arguments. Any further one is text."""
_SILENT = re.compile(
    r"noindent|hline|(?:top|mid|bottom)rule|centering|(?:small|med|big)skip|[hv]fill|(?:new|clear)page|item"
    r"|tiny|(?:script|footnote|normal)size|small|(?i:large|huge)|bf|it|tt|em|rm|sc|text(?:sc|rm|sf)?|underline"
    r"|mbox|url|caption|epigraph|nextsample|remainingsamples|xspace"
)
_SPACES = {",", ";", " ", "\n", "quad", "qquad"}
_ENVIRONMENT_ARGUMENTS = {"tabular": 1, "tabularx": 2, "wrapfigure": 2, "minipage": 1}
_PLAIN_ENVIRONMENTS = {"center", "quote", "figure", "table", "document", "flushleft", *_ENVIRONMENT_ARGUMENTS}
_ITEM, _CELL, _ROW, _HELD = "\ufdd0\ufdd1\ufdd2\ufdd3"  # noncharacters, which no text has
_DEEPEST, _LONGEST, _LONGEST_MACRO, _MOST_INPUTS = 40, 100_000, 60, 50


def with_inputs(source: str, find: Callable[[str], str | None], notes: list[Note]) -> str:
    """With the text of the files that it takes in. Their number is limited, since one may take in itself."""
    left = _MOST_INPUTS

    def inlined(found: re.Match[str]) -> str:
        nonlocal left
        if not found["how"]:
            return found[0]
        path, left = (found["path"] or found["bare"]).strip(), left - 1
        text = find(path) if left >= 0 else None
        if text is None or len(text) > _LONGEST:
            notes.append(Note("package_input", path))
            return ""
        if found["how"] in ("input", "include"):
            return _INPUT.sub(inlined, text) + "\n" * (not text.endswith("\n"))
        return f"\\begin{{verbatim}}\n{text}\n\\end{{verbatim}}"

    return _INPUT.sub(inlined, source)


class LatexReader:
    def __init__(self, statement: ProblemStatement, source: str) -> None:
        self.title = ""
        self._statement = statement
        if len(source) > _LONGEST:
            raise TooLarge("exams.package_long_statement", start=source[:30], limit=_LONGEST)
        macros = {name: body for name, body in _DEFINITION.findall(source) if len(body) < _LONGEST_MACRO}
        source = re.sub(r"\\([A-Za-z]+)", lambda it: macros.get(it[1], it[0]), _DEFINITION.sub("", source))
        self._tokens = list(_TOKEN.finditer(re.sub(f"[{_ITEM}-{_HELD}]", "", source)))[::-1]
        self._listings: list[str] = []
        self._unknown: dict[str, None] = {}

    def read(self) -> str:
        parts = []
        while self._tokens:
            parts.append(self._until_closed(0))
        text = "".join(parts).translate({ord(_ITEM): "\n", ord(_CELL): " ", ord(_ROW): "\n"})
        text = re.sub(r"\n{3,}", "\n\n", "\n".join(" ".join(line.split()) for line in text.split("\n")))
        if self._unknown:
            self._statement.notes.append(Note("package_latex", " ".join(self._unknown)))
        return re.sub(f"{_HELD}([0-9]+){_HELD}", lambda held: self._listings[int(held[1])], text).strip()

    def _until_closed(self, depth: int, closing: str = "}") -> str:
        parts = []
        while self._tokens and (token := self._tokens.pop())[0] not in (closing, "\\end"):
            parts.append(self._piece(token, depth))
        if self._tokens and token[0] == "\\end":
            self._raw()
        return "".join(parts)

    def _piece(self, token: re.Match[str], depth: int) -> str:
        if token["listing"]:
            self._listings.append(fenced(token["code"]))
            return f"\n\n{_HELD}{len(self._listings) - 1}{_HELD}\n\n"
        if token["bar"]:
            return f"`{token['span']}`"
        if shown := token["shown"] or token["aligned"]:
            return f"\n\n$${' '.join(shown.split())}$$\n\n"
        if inline := token["inline"] or token["round"]:
            # A page draws no formula that runs into a word, as in `$i$th`.
            is_joined = self._tokens and self._tokens[-1][0].isalnum() and self._tokens[-1][0].isascii()
            return inline if is_joined and inline.isalnum() else f"${' '.join(inline.split())}$"
        if depth > _DEEPEST:
            return token[0]
        if token["command"]:
            return self._command(token["command"].removesuffix("*"), depth + 1)
        if token[0] == "{":
            return self._until_closed(depth + 1)
        if token[0].isspace():
            return "\n\n" if token[0].count("\n") > 1 else " "
        return "" if token[0][0] == "%" else _CELL if token[0] == "&" else _TYPED.get(token[0], token[0])

    def _command(self, name: str, depth: int) -> str:
        if name == "begin":
            return self._environment(self._raw(), depth)
        if name in _MARKS or name in _HEADINGS:
            words = self._argument(depth).strip()
            words = words.replace("\\$", "$") if _MARKS.get(name) == "`" else words
            return (
                f"\n\n{_HEADINGS[name]} {words}\n\n"
                if name in _HEADINGS
                else f"{_MARKS[name]}{words}{_MARKS[name]}"
            )
        if name in _ACCENTS:
            letters = self._argument(depth)
            return (
                unicodedata.normalize("NFC", letters[:1] + _ACCENTS[name] + letters[1:]) if letters else name
            )
        match name:
            case "problemname":
                self.title = " ".join(self._argument(depth).split()) if self._next_is("{") else ""
                return ""
            case "illustration" | "includegraphics":
                _ = self._raw() if name == "illustration" else self._option(depth)
                return f"\n\n{self._statement.picture(self._raw().strip())} "
            case "item":
                return f"{_ITEM}{self._option(depth)} "
            case "href":
                address = self._raw()
                return f"{self._argument(depth)} ({address})"
            case "url":
                return self._raw()
            case "footnote":
                return f" ({self._argument(depth)})"
            case "\\" | "newline" | "par":
                self._option(depth)
                return "\n\n" if name == "par" else _ROW
        for _count in range(_SKIPPED.get(name, 0)):
            self._raw()
        if name in _SKIPPED or name in _SPACES or _SILENT.fullmatch(name):
            return " " * (name in _SPACES)
        if (sign := _SIGNS.get(name)) is None:
            self._unknown[f"\\{name}"] = None
        return f"\\{name} " if sign is None else sign

    def _environment(self, name: str, depth: int) -> str:
        name = name.removesuffix("*")
        self._option(depth)
        for _ in range(_ENVIRONMENT_ARGUMENTS.get(name, 0)):
            self._raw()
        body = self._until_closed(depth, closing="")
        if name in ("itemize", "enumerate", "description"):
            before, *items = body.split(_ITEM)
            labels = (f"{at}." if name == "enumerate" else "-" for at in range(1, len(items) + 1))
            body = before + "".join(
                f"\n{label} {item.strip()}" for label, item in zip(labels, items, strict=True)
            )
        elif name.startswith("tabular"):
            body = markdown_table([row.split(_CELL) for row in body.split(_ROW) if row.strip()])
        elif name in ("Input", "Output"):
            body = f"## {self._statement.word(name.lower())}\n\n{body}"
        elif name not in _PLAIN_ENVIRONMENTS:
            self._unknown[name] = None
        return f"\n\n{body}\n\n"

    def _next_is(self, sign: str) -> bool:
        """Skips a space before it."""
        if len(self._tokens) > 1 and self._tokens[-1][0] == " " and self._tokens[-2][0] == sign:
            self._tokens.pop()
        return bool(self._tokens) and self._tokens[-1][0] == sign

    def _argument(self, depth: int) -> str:
        self._next_is("{")
        return self._piece(self._tokens.pop(), depth) if self._tokens else ""

    def _option(self, depth: int) -> str:
        if not (self._tokens and self._tokens[-1][0] == "["):
            return ""
        self._tokens.pop()
        known, self._unknown = self._unknown, {}
        words, self._unknown = self._until_closed(depth, closing="]"), known
        return words

    def _raw(self) -> str:
        parts: list[str] = []
        open_braces = 0
        while self._tokens and (open_braces or (not parts and self._next_is("{"))):
            parts.append(self._tokens.pop()[0])
            open_braces += {"{": 1, "}": -1}.get(parts[-1], 0)
        return "".join(parts[1:-1])
