"""Seeded changes of one token. It knows no grammar, and nothing of the generator's near misses."""

import random
import re
from collections.abc import Iterator, Sequence

TOKEN = re.compile(
    r"""--[^\n]*|/\*.*?\*/|'(?:[^']|'')*'|"[^"]*"|\d+(?:\.\d+)?|\w+|<=>|[<>!]=|<>|\|\||&&|::|\S""", re.S
)
_KINDS = [
    ["=", "<>", "<", "<=", ">", ">="],
    ["+", "-", "*", "/"],
    ["AND", "OR"],
    ["MIN", "MAX", "SUM", "AVG", "COUNT"],
    ["ASC", "DESC"],
    ["INNER", "LEFT", "RIGHT"],
    ["ALL", "ANY"],
]
_BEFORE = {
    "JOIN": ("LEFT", "RIGHT"),
    "IN": ("NOT",),
    "LIKE": ("NOT",),
    "BETWEEN": ("NOT",),
    "EXISTS": ("NOT",),
}
_OPTIONAL = {"DISTINCT", "NOT", "DESC", "LEFT", "RIGHT", "ALL"}


def changes_of_meaning(statement: str, columns: Sequence[str], chance: random.Random) -> Iterator[str]:
    """For each token, one of its kind in its place; and a word put in or left out where one may be."""
    for found in TOKEN.finditer(statement):
        text, word = found[0], found[0].upper()
        others = [chance.choice([one for one in kind if one != word]) for kind in _KINDS if word in kind]
        if text.isdecimal():
            others.append(str(int(text) + chance.choice((-1, 1))))
        elif re.fullmatch(r"\d+\.\d+", text):
            others.append(f"{float(text) + chance.choice((-0.1, 0.1)):g}")
        elif text[0] in "'\"" and len(text) > 2:
            at = chance.randrange(1, len(text) - 1)
            others.append(text[:at] + text[at + 1 :])
        elif text.lower() in columns and len(columns) > 1:
            others.append(chance.choice([one for one in columns if one != text.lower()]))
        others += [f"{chance.choice(_BEFORE[word])} {text}"] if word in _BEFORE else []
        others += [f"{text} DISTINCT"] * (word == "SELECT") + [""] * (word in _OPTIONAL)
        for other in others:
            yield statement[: found.start()] + other + statement[found.end() :]


def slip(statement: str, chance: random.Random) -> str:
    """A token left out, doubled, misspelt, or swapped with the next."""
    tokens = list(TOKEN.finditer(statement))
    at = chance.randrange(len(tokens))
    this, following = tokens[at], tokens[min(at + 1, len(tokens) - 1)]
    text = this[0]
    other = chance.choice(["", "", f"{text} {text}", f"{text},", text[:1] + text[2:], None])
    if other is None:
        return f"{statement[: this.start()]}{following[0]} {text} {statement[following.end() :]}"
    return statement[: this.start()] + other + statement[this.end() :]
