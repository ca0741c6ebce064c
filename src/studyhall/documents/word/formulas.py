"""Office's equations, in Word and in slides, as one line of text."""

import unicodedata
from collections.abc import Callable
from contextlib import suppress

from studyhall.documents import formulas
from studyhall.documents.formulas import Term
from studyhall.documents.office import Element
from studyhall.documents.word.xml import M, local_name

_ALPHABETS = {"double-struck": "DOUBLE-STRUCK", "script": "SCRIPT", "fraktur": "FRAKTUR"}
_STRIKES = ("strikeH", "strikeV", "strikeBLTR", "strikeTLBR")

RunText = Callable[[Element], str]
"""What is seen of one run. Word and slides keep a run's look in different ways."""


def formula_text(element: Element, run_text: RunText) -> str:
    return _Construct(element, run_text).term().text.strip()


class _Construct:
    def __init__(self, element: Element, run_text: RunText) -> None:
        self._element, self._run_text = element, run_text
        self._name = local_name(element)

    def term(self) -> Term:
        match self._name:
            case "del" | "moveFrom":
                return Term("")
            case "r":
                return self._run()
            case "oMathPara":
                return Term("\n".join(term.text for term in self._each("oMath")))
            case "f":
                join = formulas.stack if self._setting("type") == "noBar" else formulas.fraction
                return join(self._text("num"), self._text("den"))
            case "sSup" | "sSub" | "sSubSup":
                return formulas.scripted(self._part("e"), self._text("sub"), self._text("sup"))
            case "sPre":
                return formulas.prescripted(self._part("e"), self._text("sub"), self._text("sup"))
            case "limLow":
                return formulas.scripted(self._part("e"), below=self._text("lim"))
            case "limUpp":
                return formulas.scripted(self._part("e"), above=self._text("lim"))
            case "rad":
                return formulas.root(self._text("e"), self._text("deg"))
            case "nary":
                sign = formulas.scripted(Term(self._setting("chr") or "∫"), *map(self._text, ("sub", "sup")))
                return Term(f"{sign.text} {self._text('e')}", "named")
            case "func":
                name, argument = self._text("fName").strip(), self._text("e")
                return Term(name + ("" if argument.startswith("(") else " ") + argument, "named")
            case "d":
                return self._fenced()
        return self._arranged()

    def _arranged(self) -> Term:
        match self._name:
            case "m":
                rows = (_Construct(row, self._run_text) for row in self._element.iterfind(M + "mr"))
                return formulas.grid([cell.text for cell in row._each("e")] for row in rows)
            case "eqArr":  # `&` is where the rows line up
                return formulas.grid(
                    [" ".join(row.text.replace("&", " ").split())] for row in self._each("e")
                )
            case "bar":
                return formulas.named(
                    "overline" if self._setting("pos") == "top" else "underline", self._text("e")
                )
            case "acc":
                return formulas.accented(self._setting("chr") or "\u0302", self._text("e"))
            case "groupChr":
                sign = self._setting("chr") or "⏟"
                if "ARROW" in unicodedata.name(sign[0], ""):
                    return formulas.scripted(Term(sign), above=self._text("e"))
                return formulas.accented(sign, self._text("e"))
            case "borderBox" if any(map(self._is_on, _STRIKES)):
                return formulas.named("cancel", self._text("e"))
            case "borderBox" if not self._is_on("hideTop") and self._is_on("hideBot"):
                return formulas.named("overline", self._text("e"))
            case "phant" if self._setting("show") in ("0", "off", "false"):
                return Term("")
        inner = (_Construct(part, self._run_text) for part in self._element)
        return formulas.row(part.term() for part in inner if not part._name.endswith("Pr"))

    def _run(self) -> Term:
        text = self._run_text(self._element)
        if alphabet := _ALPHABETS.get(self._setting("scr") or ""):
            text = "".join(_in_alphabet(character, alphabet) for character in text)
        return formulas.letters(text)

    def _fenced(self) -> Term:
        opening, between, closing = (
            default if (sign := self._setting(tag)) is None else sign
            for tag, default in (("begChr", "("), ("sepChr", "|"), ("endChr", ")"))
        )
        parts = self._each("e")
        inside = parts[0] if len(parts) == 1 else Term(between.join(part.text for part in parts))
        return formulas.fenced(opening, inside, closing)

    def _each(self, tag: str) -> list[Term]:
        return [_Construct(part, self._run_text).term() for part in self._element.iterfind(M + tag)]

    def _part(self, tag: str) -> Term:
        return Term("") if self._is_on(tag + "Hide") else formulas.row(self._each(tag))

    def _text(self, tag: str) -> str:
        return self._part(tag).text

    def _setting(self, tag: str) -> str | None:
        found = self._element.find(f"{M}{self._name}Pr/{M}{tag}")
        return None if found is None else found.get(M + "val", "")

    def _is_on(self, tag: str) -> bool:
        return self._setting(tag) not in (None, "0", "off", "false")


def _in_alphabet(character: str, alphabet: str) -> str:
    """The set ℝ is not the variable R."""
    if character.isascii() and character.isalpha():
        name = f"{alphabet} {'CAPITAL' if character.isupper() else 'SMALL'} {character}"
        for candidate in (f"MATHEMATICAL {name}", name):
            with suppress(KeyError):
                return unicodedata.lookup(candidate)
    return character
