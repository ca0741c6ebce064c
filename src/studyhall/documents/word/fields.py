"""Fields that draw their own instructions: `EQ \\f(1,2)` is a fraction, and `SYMBOL 163` a sign."""

import re
from collections.abc import Iterator

from studyhall.documents import formulas
from studyhall.documents.formulas import Term
from studyhall.documents.symbols import in_font

_TOKEN = re.compile(
    r"\\(?P<switch>[lrbfv]c(?= ?\\.)) ?\\(?P<sign>.)|\\(?P<word>[A-Za-z]+) ?(?:-?\d+ ?)?|\\(?P<escaped>.)|.",
    re.DOTALL,
)
_SYMBOL = re.compile(r'\s*SYMBOL\s+(\d{2,3})\b(?:.*?\\f\s*"([^"]*)")?', re.IGNORECASE)
_CLOSING = dict(zip("([{<", ")]}>", strict=True))


def field_text(instruction: str) -> str:
    """Empty for any other field, whose result is stored as ordinary text."""
    if symbol := _SYMBOL.match(instruction):
        return in_font(chr(max(int(symbol[1]), 32)), symbol[2] or "")
    if equation := re.match(r"\s*EQ\b(?:\s*\\\*\s*(?:\"[^\"]*\"|\w+))*", instruction, re.IGNORECASE):
        rest = re.sub(r"\\\*\s*MERGEFORMAT", "", instruction[equation.end() :])
        return ",".join(term.text for term in _arguments(_TOKEN.finditer(rest), is_outermost=True)).strip()
    return ""


def _arguments(tokens: Iterator[re.Match[str]], *, is_outermost: bool = False) -> list[Term]:
    """Up to the bracket that closes them."""
    arguments: list[list[Term]] = [[]]
    switches: dict[str, str] = {}
    for token in tokens:
        if name := token["switch"] or token["word"]:
            switches[name.lower()] = token["sign"] or "".join(filter(str.isdigit, token[0]))
        elif token[0] == "(":
            arguments[-1].append(_drawn(switches, _arguments(tokens)))
            switches = {}
        elif token[0] == ")" and not is_outermost:
            break
        elif token[0] in ",;":
            arguments.append([])
        elif not switches:
            arguments[-1].append(Term(token["escaped"] or token[0]))
    return [formulas.row(terms) for terms in arguments]


def _drawn(switches: dict[str, str], arguments: list[Term]) -> Term:
    texts = [term.text.strip() for term in arguments]
    whole = arguments[0] if len(arguments) == 1 else Term(",".join(texts))
    match next(iter(switches), ""), texts:
        case "f", [above, below]:
            return formulas.fraction(above, below)
        case "r", [*degree, radicand]:
            return formulas.root(radicand, "".join(degree))
        case "x", _ if "to" in switches and "bo" not in switches:
            return formulas.named("overline", whole.text)
        case "s", [above, below]:
            return formulas.scripted(Term(""), below, above)
        case "s", [text] if switches.keys() & {"up", "do"}:
            return Term(formulas.script("^" if "up" in switches else "_", text), "open")
        case "i", [below, above, body]:
            sign = "∑" if "su" in switches else "∏" if "pr" in switches else switches.get("fc") or "∫"
            return Term(f"{formulas.scripted(Term(sign), below, above).text} {body}", "named")
        case "a", [above, below] if switches.get("co", "1") == "1":
            return formulas.stack(above, below)
        case "a", _:
            width = max(int(switches.get("co", "")[:3] or 1), 1)
            return formulas.grid(texts[start : start + width] for start in range(0, len(texts), width))
        case "o", _:
            return _overstruck(texts)
        case "b", _ if switches.keys() & {"lc", "rc"}:
            return formulas.fenced(switches.get("lc", ""), whole, switches.get("rc", ""))
        case "b" | "", _:
            opening = switches.get("bc", "(")
            return formulas.fenced(opening, whole, _CLOSING.get(opening, opening))
    return whole


def _overstruck(texts: list[str]) -> Term:
    """An accent on a letter, a number in a circle, or a power over an index."""
    bare = [text.removeprefix("^") or text for text in texts]
    if len(texts) == 2 and (
        accent := next((t for t in bare if formulas.is_accent(t) or t in ("-", "－")), "")
    ):
        return formulas.accented("¯" if accent in "-－" else accent, texts[1 - bare.index(accent)])
    if len(texts) == 2 and texts[0] == "○":
        return Term(f"({texts[1]})")
    return Term("".join(sorted(texts, key=lambda text: {"_": 1, "^": 2}.get(text[:1], 0))), "open")
