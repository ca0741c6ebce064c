"""TeX's formulas as one line of text, since no page or answer sheet typesets them."""

import re
import unicodedata
from collections.abc import Iterator

from studyhall.core.language import HAN
from studyhall.documents import formulas


def _table(pairs: str) -> dict[str, str]:
    return dict(pair.split(":", 1) for pair in pairs.split())


_SPACED = _table(
    """
    le:≤ leq:≤ leqslant:≤ ge:≥ geq:≥ geqslant:≥ ne:≠ neq:≠ lt:< gt:> times:× cdot:· div:÷ pm:± approx:≈
    equiv:≡ sim:~ in:∈ notin:∉ subset:⊂ subseteq:⊆ cup:∪ cap:∩ to:→ rightarrow:→ leftarrow:← gets:←
    Rightarrow:⇒ implies:⇒ leftrightarrow:↔ Leftrightarrow:⇔ iff:⇔ oplus:⊕ otimes:⊗ land:∧ wedge:∧ lor:∨
    vee:∨ mid:| nmid:∤ ll:≪ gg:≫ ast:* mod:mod bmod:mod setminus:\\ perp:⊥
    """
)
SIGNS = _table(
    """
    ldots:… dots:… cdots:… dotsc:… dotsb:… vdots:⋮ textellipsis:… infty:∞ sum:∑ prod:∏ int:∫ lfloor:⌊
    rfloor:⌋ lceil:⌈ rceil:⌉ langle:⟨ rangle:⟩ lvert:| rvert:| vert:| lbrace:{ rbrace:} forall:∀
    exists:∃ neg:¬ lnot:¬ emptyset:∅ circ:° degree:° angle:∠ triangle:△ prime:′ ell:ℓ backslash:\\
    textbackslash:\\ {:{ }:} %:% $:$ &:& #:# _:_ |:‖ varepsilon:ε varphi:φ lambda:λ Lambda:Λ colon::
    textasciitilde:~
    """
)
_WORDS = {"max", "min", "log", "lg", "ln", "exp", "sin", "cos", "tan", "gcd", "lcm", "det", "deg", "lim"}
_SILENT = {
    "left",
    "right",
    "big",
    "Big",
    "bigl",
    "bigr",
    "displaystyle",
    "limits",
    "!",
    "rm",
    "bf",
    "it",
    "tt",
}
_SPACES = {",", ";", ":", " ", "quad", "qquad", "space"}
_FACES = re.compile(r"text(?:rm|tt|bf|it|sf)?|math(?:rm|tt|bf|it|sf|cal|bb)|operatorname|mbox|boldsymbol")
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.S)
_FORMULA = re.compile(
    r"\\\$|\$\$(?P<block>[^$]{1,2000})\$\$"
    rf"|\$(?P<tight>[^$\s{HAN}](?:[^$\n]{{0,500}}[^$\s\\])?)\$(?!\d)|\$ (?P<loose>[^$\n{HAN}]{{1,500}}) \$"
)
_DEEPEST = 20


class _NotPlain(Exception):
    pass


def with_plain_maths(prose: str) -> str:
    """Dollars that are prices, as in `$5 or $6`, stay."""

    def plain(found: re.Match[str]) -> str:
        tex = found["block"] or found["tight"] or found["loose"]
        return "$" if tex is None else plain_formula(tex)

    return _FORMULA.sub(plain, prose)


def plain_formula(tex: str) -> str:
    """What cannot be put on one line stays TeX, between dollars."""
    tokens = _TOKEN.findall(re.sub(r"(?<=\d)~(?=[1-9])", r"\\sim ", tex))  # 0~9 is meant as a range
    try:
        return " ".join(_row(iter(tokens), 0).split())
    except _NotPlain:
        return f"${tex.strip()}$"


def _row(tokens: Iterator[str], depth: int) -> str:
    parts = []
    for token in tokens:
        if token == "}":
            break
        parts.append(_term(token, tokens, depth))
    return "".join(parts)


def _argument(tokens: Iterator[str], depth: int) -> str:
    return _term(next((token for token in tokens if not token.isspace()), ""), tokens, depth + 1)


def _term(token: str, tokens: Iterator[str], depth: int) -> str:
    if depth > _DEEPEST:
        raise _NotPlain
    if token == "{":
        return _row(tokens, depth + 1)
    if token in ("^", "_"):
        return formulas.script(token, _argument(tokens, depth)) or token
    if not token.startswith("\\"):
        return {"~": " ", "*": " * ", "<": " < ", ">": " > "}.get(token, token)
    name = token[1:]
    if name in ("frac", "dfrac", "tfrac", "binom"):
        above, below = _argument(tokens, depth), _argument(tokens, depth)
        return f"C({above}, {below})" if name == "binom" else _fraction(above, below)
    if name == "sqrt" and (radicand := _argument(tokens, depth)) != "[":
        return formulas.root(radicand).text
    if name == "pmod":
        return f" (mod {_argument(tokens, depth)})"
    if name in ("overline", "bar", "hat", "vec"):
        return formulas.named(name, _argument(tokens, depth)).text
    return _argument(tokens, depth) if _FACES.fullmatch(name) else _sign(name)


def _fraction(above: str, below: str) -> str:
    """In brackets, or `\\frac{1}{2}x` would read as 1/(2x)."""
    return f"({formulas.fraction(above, below).text})"


def _sign(name: str) -> str:
    if name in _SPACED or name in _WORDS:
        return f" {_SPACED.get(name, name)} "
    if name in _SILENT or name in _SPACES:
        return " " * (name in _SPACES)
    try:
        size = "CAPITAL" if name[:1].isupper() else "SMALL"
        return SIGNS.get(name) or unicodedata.lookup(f"GREEK {size} LETTER {name}")
    except KeyError:
        raise _NotPlain from None
