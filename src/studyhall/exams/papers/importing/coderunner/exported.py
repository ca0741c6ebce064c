"""A question as the file has it, with what it takes over from its prototype."""

import base64
import copy
import json
import re
from contextlib import suppress
from typing import Any

from lxml import etree

from studyhall.exams.papers.importing.coderunner.twig import Twig
from studyhall.exams.papers.importing.coderunner.twig_syntax import TwigUnread
from studyhall.exams.papers.importing.found import Note

Element = etree._Element

_BUILT_IN = "1"
_VARIED = ("questiontext/text", "generalfeedback/text", "answer", "answerpreload", "globalextra")
_CASE_PARTS = ("testcode", "stdin", "expected", "output", "extra")
_HAS_TWIG = re.compile(r"\{[{%]")


def is_prototype(element: Element) -> bool:
    """It defines a type of question, and is not one to be asked."""
    return _own(element, "prototypetype") not in {"", "0"}


def prototypes_in(root: Element) -> dict[str, Element]:
    """The school's own, by the type that each defines."""
    own = (
        one for one in root.iter("question") if is_prototype(one) and _own(one, "prototypetype") != _BUILT_IN
    )
    return {_own(one, "coderunnertype"): one for one in own}


def _own(element: Element | None, name: str) -> str:
    return "" if element is None else (element.findtext(name) or "").strip()


def part_of(case: Element, name: str) -> str:
    if name == "expected" and case.findtext("output/text"):  # as older exports have it
        name = "output"
    return case.findtext(f"{name}/text") or ""


class ExportedQuestion:
    """Its texts are those of one version, if Moodle varies them."""

    def __init__(self, element: Element, prototypes: dict[str, Element]) -> None:
        self.element = element
        self.kind = _own(element, "coderunnertype")
        self.prototype = prototypes.get(self.kind)
        holders = (one for one in (element, self.prototype) if one is not None)
        self.size = sum(len(text) for holder in holders for text in holder.itertext())
        """In characters, with its prototype."""
        self.twig = Twig(self.size)
        self.notes: list[Note] = []
        self.parameters: dict[str, Any] = {}
        self.is_unfilled = False
        """Its tests still have placeholders."""
        try:
            self.parameters = self._parameters_of(self.prototype) | self._parameters_of(element)
            self._fill_in()
        except TwigUnread:
            texts = [holder.text or "" for holder in self._varied(element)]
            if any(map(_HAS_TWIG.search, texts)):
                self.notes.append(Note("random", _own(element, "templateparams")))
                cases = element.iterfind("testcases/testcase")
                self.is_unfilled = any(_HAS_TWIG.search("".join(map(str, one.itertext()))) for one in cases)

    def setting(self, name: str) -> str:
        return _own(self.element, name) or _own(self.prototype, name)

    @property
    def template(self) -> str:
        """Older exports have one for a single test, which will do for each."""
        holders = [one for one in (self.element, self.prototype) if one is not None]
        names = ("template", "pertesttemplate", "custom_template", "combinatortemplate")
        return next((one.findtext(name) or "" for one in holders for name in names if _own(one, name)), "")

    def program(self, name: str) -> str:
        """An answer box with a scratchpad keeps the program in JSON."""
        text = self.element.findtext(name) or ""
        match _json(text):
            case {"answer_code": [str(code)]}:
                text = code
        return text.strip("\n").rstrip()

    @property
    def has_form_answer(self) -> bool:
        """Its solution is what a form or a drawing holds, and no program."""
        return isinstance(_json(self.program("answer")), list | dict)

    @property
    def names(self) -> dict[str, Any]:
        """What its Twig may use."""
        question = {name: _own(self.element, name) for name in ("answer", "answerpreload", "globalextra")}
        hoisted = self.parameters if _own(self.element, "hoisttemplateparams") != "0" else {}
        return hoisted | {"QUESTION": question | {"parameters": self.parameters}, "IS_PRECHECK": False}

    def files(self) -> dict[str, bytes | None]:
        """None for one that cannot be decoded."""
        holders = [one for one in (self.prototype, self.element) if one is not None]
        files = (file for holder in holders for file in holder.iterfind("testcases/file"))
        return {file.get("name", ""): _decoded(file.text or "") for file in files}

    def _parameters_of(self, element: Element | None) -> dict[str, Any]:
        if not (source := _own(element, "templateparams")):
            return {}
        if _own(element, "templateparamslang").lower() in {"", "twig", "none"}:  # else a program prints them
            with suppress(TwigUnread):
                return _mapping(self.twig.render(source, {}))
        self.twig.has_drawn = True
        return _mapping(_own(element, "templateparamsevald"))  # as Moodle last worked them out

    def _varied(self, element: Element) -> list[Element]:
        paths = [*_VARIED, *(f"testcases/testcase/{name}/text" for name in _CASE_PARTS)]
        is_on = _own(element, "twigall") == "1"
        return [holder for path in paths for holder in element.iterfind(path)] if is_on else []

    def _fill_in(self) -> None:
        if not any(_HAS_TWIG.search(holder.text or "") for holder in self._varied(self.element)):
            return
        filled, names = copy.deepcopy(self.element), self.names
        for holder in self._varied(filled):
            try:
                holder.text = self.twig.render(holder.text or "", names)
            except ValueError:  # a character that XML cannot hold
                raise TwigUnread from None
        self.element = filled
        self.notes += [Note("one_version")] if self.twig.has_drawn else []


def _json(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None


def _mapping(text: str) -> dict[str, Any]:
    if (value := _json(text)) is None:
        raise TwigUnread
    return value if isinstance(value, dict) else {}


def _decoded(text: str) -> bytes | None:
    try:
        return base64.b64decode(text)
    except ValueError:
        return None
