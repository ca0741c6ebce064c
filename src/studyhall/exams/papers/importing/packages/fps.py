"""FPS, the XML in which HUSTOJ and other judges export their problems."""

import base64
import binascii
import re
from collections.abc import Iterator
from fractions import Fraction
from html import unescape
from itertools import pairwise

from lxml import etree

from studyhall.core.errors import Refused
from studyhall.core.language import language_of
from studyhall.exams.papers.checker import uses_testlib
from studyhall.exams.papers.importing.found import FoundQuestion, Note
from studyhall.exams.papers.importing.packages.fps_code import code_in, set_code, set_sql
from studyhall.exams.papers.importing.packages.problem import (
    LANGUAGES,
    NATIVE,
    PackagedProblem,
    Subtask,
    TestFields,
)
from studyhall.exams.papers.importing.packages.statements import ProblemStatement, fenced
from studyhall.exams.papers.importing.packages.tree import text_in
from studyhall.exams.papers.program_tests import CodeLanguage

Element = etree._Element
_ROOT = re.compile(r"<(?![?!])([\w:.-]+)")
_MORE_SECONDS, _MORE_MEGABYTES = 2, 64
"""What HUSTOJ, as installed, gives a language that is not compiled to machine code."""
_UNITS = {"s": 1, "ms": 0.001, "kb": 1 / 1024, "mb": 1, "gb": 1024}
_FLAGS = {"c": ["-O2", "-DONLINE_JUDGE"], "cpp": ["-DONLINE_JUDGE"]}
_NOT_IN_XML = re.compile("[\x01-\x08\x0b\x0c\x0e-\x1f]")
_NONE = re.compile(r"\s*[(（]?无[)）]?\s*")
"""What authors write where there is no sample."""
_LISTING = re.compile(r"\[code(?: lang=(\w{1,20}))?\](.*?)(?:\[/code\]|\Z)", re.S)


def is_fps(data: bytes) -> bool:
    opening = data[:4000].replace(b"\0", b"").decode("latin-1")
    root = _ROOT.search(re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", opening))
    return root is not None and root[1] == "fps"


def fps_items(name: str, data: bytes) -> Iterator[Element]:
    """Exports hold control characters, such as the end-of-file mark of DOS, which XML forbids."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True, encoding="utf-8")
    try:
        root = etree.fromstring(_NOT_IN_XML.sub("", text_in(name, data)).lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise Refused("exams.package_bad_xml", name=name, line=error.lineno) from None
    return root.iterfind("item")


def read_fps(item: Element, asked: CodeLanguage | None) -> FoundQuestion:
    problem = PackagedProblem(unescape(_value(item, "title")) or f"FPS:{item.sourceline}")
    if _value(item, "interactor"):
        raise problem.refusal("interactive")
    samples = _pairs(problem, item, "sample")
    hidden = [test | {"hidden": True} for test in _pairs(problem, item, "test")]
    if (judge := _value(item, "remote_oj")) and not hidden:
        if not samples:
            raise problem.refusal("remote")
        # Its tests, and its checker if it has one, stay with the other judge.
        problem.notes += [
            Note("package_remote"),
            Note("unclear_sample", f"{judge} {_value(item, 'remote_id')}"),
        ]
    elif not hidden:
        problem.notes.append(Note("package_samples_only"))
    problem.set_statement(_statement(item, problem.name))
    problem.fields["tags"] = [word[:40] for word in _value(item, "source").split() if "://" not in word][:10]
    solutions = code_in(item, "solution")
    if solutions.keys() == {"sql"} or asked == "sql":
        set_sql(problem, item, samples, hidden)
        return problem.found()
    wrapped = {*code_in(item, "prepend", foreign=True), *code_in(item, "append", foreign=True)}
    language = problem.choose_language(asked, wrapped or LANGUAGES, solutions)
    worth = Fraction(0 if hidden else len(samples))
    problem.set_subtasks([Subtask("sample", samples, worth), Subtask("test", hidden, Fraction(len(hidden)))])
    set_code(problem, item, language)
    _set_checker(problem, item)
    problem.fields["compiler_flags"] = _FLAGS.get(language, [])
    is_slow = language not in NATIVE
    problem.set_limits(
        (_limit(problem, item, "time_limit", "s") or 1) + _MORE_SECONDS * is_slow,
        (_limit(problem, item, "memory_limit", "mb") or 128) + _MORE_MEGABYTES * is_slow,
    )
    return problem.found()


def _value(item: Element, tag: str) -> str:
    """In a file written by hand, HTML may stand there unescaped."""
    element = item.find(tag)
    if element is None:
        return ""
    return ((element.text or "") + "".join(etree.tostring(it, encoding="unicode") for it in element)).strip()


def _limit(problem: PackagedProblem, item: Element, tag: str, usual: str) -> float:
    element = item.find(tag)
    unit = (element.get("unit") if element is not None else None) or usual
    try:
        return round(float(_value(item, tag) or 0) * _UNITS[unit.lower()], 6)
    except (ValueError, KeyError):
        raise problem.refusal("bad_limits") from None


def _pairs(problem: PackagedProblem, item: Element, kind: str) -> list[TestFields]:
    """By name where they have one, and otherwise by order."""
    inputs, outputs = item.findall(f"{kind}_input"), item.findall(f"{kind}_output")
    if kind == "test" and not outputs and not len(inputs) % 2:  # some releases of HUSTOJ wrote both so
        inputs, outputs = inputs[::2], inputs[1::2]
    elif kind == "test" and len(inputs) != len(outputs) and not any(it.get("name") for it in inputs):
        inputs, outputs = _neighbours(problem, item)
    given, printed = _by_name(inputs), _by_name(outputs)
    if given.keys() != printed.keys() and len(inputs) == len(outputs):
        printed = dict(zip(given, printed.values(), strict=True))
    if kind == "sample":
        pairs = [(given.get(key, ""), text) for key, text in printed.items() if text.strip()]
        pairs = [
            ("" if _NONE.fullmatch(one) else one, other)
            for one, other in pairs
            if not (_NONE.fullmatch(other) and (_NONE.fullmatch(one) or not one.strip()))
        ]
    else:
        unnamed = [key for key in given.keys() ^ printed.keys() if not key[0]]
        if unnamed:  # which of them lacks its partner cannot be told
            raise problem.refusal("unpaired")
        if lacking := sorted(name for name, _ in given.keys() ^ printed.keys()):
            problem.notes.append(Note("package_absent", ", ".join(lacking)))
        pairs = [(given[key], printed[key]) for key in given if key in printed and given[key] + printed[key]]
    return [{"input": one, "output": other} for one, other in pairs]


def _neighbours(problem: PackagedProblem, item: Element) -> tuple[list[Element], list[Element]]:
    """Where inputs and outputs take turns, one that lacks its partner does not shift the others."""
    elements = list(item.iterchildren("test_input", "test_output"))
    pairs = [
        pair for pair in pairwise(elements) if (pair[0].tag, pair[1].tag) == ("test_input", "test_output")
    ]
    if len(pairs) < min(len(item.findall("test_input")), len(item.findall("test_output"))):
        raise problem.refusal("unpaired")
    paired = {element for pair in pairs for element in pair}
    lone = [f"<{element.tag}> :{element.sourceline}" for element in elements if element not in paired]
    problem.notes.append(Note("package_unpaired", ", ".join(lone)))
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]


def _by_name(elements: list[Element]) -> dict[tuple[str, int], str]:
    counts: dict[str, int] = {}
    texts = {}
    for element in elements:
        name = element.get("name", "")
        counts[name] = counts.get(name, 0) + 1
        texts[name, counts[name]] = element.text or ""
    return texts


def _statement(item: Element, title: str) -> ProblemStatement:
    pictures = {_value(picture, "src"): _value(picture, "base64") for picture in item.iterfind("img")}

    def find(address: str) -> bytes | None:
        try:
            return base64.b64decode(pictures.get(address, ""))
        except (binascii.Error, ValueError):
            return None

    statement = ProblemStatement(language_of(title + _value(item, "description")), find)
    for tag in ("description", "input", "output", "hint"):
        source = _value(item, tag)
        is_markdown = "[md]" in source or bool(re.match(r"<(?:span|div) class=.md\b", source))
        if is_markdown:
            source = re.sub(r"\[/?md\]|\A<(?:span|div) class=.md\b[^>]*>|</(?:span|div)>\Z", "", source)
            text = statement.from_markdown(source)
        else:
            parts = _LISTING.split(source)
            listings = [
                fenced(unescape(code), name or "")
                for name, code in zip(parts[1::3], parts[2::3], strict=True)
            ]
            prose = map(statement.from_html, parts[::3])
            text = "\n\n".join(
                filter(None, (it for pair in zip(prose, [*listings, ""], strict=True) for it in pair))
            )
        statement.add(text, "" if tag == "description" else tag)
    return statement


def _set_checker(problem: PackagedProblem, item: Element) -> None:
    tag = next((tag for tag in ("tpj", "spj") if _value(item, tag)), None)
    if tag is None:
        return
    language, source = next(iter(code_in(item, tag, foreign=True).items()))
    if language == "text":
        raise problem.refusal("submit_answer")
    if language not in ("c", "cpp", "python", "java"):
        raise problem.refusal("checker_language", path=language[:40])
    # A copy of testlib within the source may have been changed to take the files in HUSTOJ's order.
    is_testlib = uses_testlib(source) and "ouf.init(argv[3]" not in source
    protocol = "testlib" if is_testlib else "hustoj"
    problem.fields["checker"] = {"source": source, "language": language, "protocol": protocol}
