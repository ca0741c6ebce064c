"""Changes that Python's text needs before it is parsed. Every line keeps its number."""

import re
from collections import defaultdict

_DEEPEST_INDENT, _MOST_COMMENT_LINES = 300, 200
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_PIECE = re.compile(r"""[()\[\]{}]|#.*|"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?""")


def within_parser_limits(source: str) -> str:
    """tree-sitter-python 0.25 crashes the process at some 400 levels of indentation, and takes quadratic time
    over a run of comments."""
    lines, comments = [], 0
    for line in re.sub("[\0\f\r]", " ", source).split("\n"):
        code = line.lstrip(" \t")
        indent = line[: len(line) - len(code)]
        if code.startswith("#"):
            comments += 1
        elif code.strip(" \t\\"):
            comments = 0
        if not code.strip(" \t\\") or comments > _MOST_COMMENT_LINES:
            lines.append("")
        else:
            is_too_deep = len(indent) + 7 * indent.count("\t") > _DEEPEST_INDENT
            lines.append(" " * _DEEPEST_INDENT + code if is_too_deep else line)
    return "\n".join(lines)


def with_brackets_closed(source: str) -> str:
    """One left open would make one statement of all the rest, so it is closed in its own line."""
    lines = source.split("\n")
    opened: list[tuple[int, str]] = []
    code_ends: dict[int, int] = {}
    for row, line in enumerate(lines):
        for piece in _PIECE.finditer(line):
            if piece[0] in _CLOSERS:
                opened.append((row, _CLOSERS[piece[0]]))
            elif piece[0] in _CLOSERS.values():
                del opened[-1:]
            elif piece[0].startswith("#"):
                code_ends[row] = piece.start()
    missing: dict[int, list[str]] = defaultdict(list)
    for row, closer in reversed(opened):
        missing[row].append(closer)
    for row, closers in missing.items():
        end = len(lines[row][: code_ends.get(row)].rstrip().removesuffix(":"))
        lines[row] = "".join((lines[row][:end], *closers, lines[row][end:]))
    return "\n".join(lines)
