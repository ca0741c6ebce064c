"""Moodle XML."""

import re
from html import unescape
from urllib.parse import unquote

from lxml import etree

from studyhall.core.errors import Refused
from studyhall.exams.papers.importing.found import Found, Note
from studyhall.exams.papers.importing.gaps import GAP
from studyhall.exams.papers.importing.programs import language_in
from studyhall.exams.papers.importing.weighted import Weighted, accepted, html_text, set_choice, weight_of
from studyhall.exams.papers.pictures import picture_from_address

Element = etree._Element
_SOURCE = re.compile(r"<img\s[^<>]{0,500}?src=[\"']([^\"']+)")
_CLOZE = re.compile(r"\{\d*:(\w+):((?:\\.|[^{}\\])*)\}")
_TYPED_CLOZE = {"SHORTANSWER", "SA", "MW", "SHORTANSWER_C", "SAC", "MWC", "NUMERICAL", "NM"}


def read_moodle(name: str, text: str) -> list[Found]:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True, encoding="utf-8")
    try:
        root = etree.fromstring(text.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise Refused("exams.import_bad_xml", name=name, line=error.lineno) from None
    found, category = [], ""
    for element in root.iter("question"):
        if element.get("type") == "category":
            category = _raw(element, "category").split("/")[-1].strip()
        else:
            found.append(_question(element, "" if re.match(r"top$|\$|Default for", category) else category))
    return found


def _raw(element: Element, path: str) -> str:
    return element.findtext(f"{path}/text") or ""


def _text(holder: Element | None) -> str:
    if holder is None:
        return ""
    text = holder.findtext("text") or ""
    return text.strip() if holder.get("format") in {"plain_text", "markdown"} else html_text(text)


def _question(element: Element, category: str) -> Found:
    tags = [tag.text for tag in element.iterfind("tags/tag/text") if tag.text and tag.text.strip()]
    points = (element.findtext("defaultgrade") or "").strip().replace(",", ".")
    found = Found(
        {
            "text": _text(element.find("questiontext")) or _raw(element, "name"),
            "points": (points.rstrip("0").rstrip(".") if "." in points else points) or None,
            "tags": tags or ([category] if category else []),
            "explanation": _text(element.find("generalfeedback")),
        }
    )
    holders = [*element.iterfind("questiontext"), *element.iterfind("answer")]
    found.add_pictures([picture for holder in holders for picture in _pictures(holder)])
    if reader := _READERS.get(element.get("type", "")):
        reader(found, element)
    return found


def _pictures(holder: Element) -> list[str]:
    files = {file.get("name"): f"data:,{file.text or ''}" for file in holder.iterfind("file")}
    sources = [unescape(source) for source in _SOURCE.findall(holder.findtext("text") or "")]
    return [picture_from_address(files.get(unquote(s.split("?")[0].split("/")[-1]), s)) for s in sources]


def _answers(element: Element, *, plain: bool = False) -> list[Weighted]:
    return [
        Weighted((a.findtext("text") or "").strip() if plain else _text(a), weight_of(a.get("fraction")))
        for a in element.iterfind("answer")
    ]


def _choice(found: Found, element: Element) -> None:
    single = (element.findtext("single") or "true").strip().lower() not in {"false", "0"}
    set_choice(found, _answers(element), single=single)


def _truth(found: Found, element: Element) -> None:
    verdicts = (
        {"true": True, "false": False}.get(answer.text.lower(), position == 0)
        for position, answer in enumerate(_answers(element, plain=True))
        if answer.weight > 0
    )
    found.fields |= {"type": "true_false", "answer": next(verdicts, None)}


def _blank(found: Found, element: Element) -> None:
    texts = accepted(found, _answers(element, plain=True))
    exact = (element.findtext("usecase") or "").strip() == "1"
    found.fields |= {"type": "blank", "answer": [texts] if texts else [], "case_sensitive": exact}
    if any(weight_of(tolerance.text) for tolerance in element.iterfind("answer/tolerance")):
        found.notes.append(Note("tolerance"))


def _essay(found: Found, element: Element) -> None:
    found.fields |= {"type": "short", "reference": _text(element.find("graderinfo"))}


def _cloze(found: Found, element: Element) -> None:
    gaps = _CLOZE.findall(found.fields["text"])
    if not gaps or any(kind not in _TYPED_CLOZE for kind, _ in gaps):
        return
    key = []
    for kind, body in gaps:
        options = re.findall(r"(?:^|~)(=|%[-\d.]+%|)((?:\\.|[^~#\\])*)", body)
        texts = [(text.split(":")[0] if kind[0] == "N" else text, mark) for mark, text in options]
        weighted = [
            Weighted(text, 100 if mark == "=" else weight_of(mark.strip("%"))) for text, mark in texts
        ]
        key.append(accepted(found, weighted))
    found.fields |= {"type": "blank", "text": _CLOZE.sub(GAP, found.fields["text"]), "answer": key}


def _code_runner(found: Found, element: Element) -> None:
    kind = element.findtext("coderunnertype") or ""
    language = (
        "cpp"
        if kind.startswith("cpp")
        else "c"
        if kind.startswith("c_")
        else language_in(kind[:6].split("_")[0])
    )
    tests = []
    for case in element.iterfind("testcases/testcase"):
        code, output = _raw(case, "testcode").strip(), _raw(case, "expected")
        if code:
            found.notes.append(Note("test_code", code))
        else:
            hidden = _raw(case, "display").strip() == "HIDE"
            tests.append({"input": _raw(case, "stdin"), "output": output, "hidden": hidden})
    found.fields |= {"type": "code", "language": language, "tests": tests}
    found.fields |= {"solution": element.findtext("answer"), "starter": element.findtext("answerpreload")}


_READERS = {
    "multichoice": _choice,
    "truefalse": _truth,
    "shortanswer": _blank,
    "numerical": _blank,
    "essay": _essay,
    "cloze": _cloze,
    "multianswer": _cloze,
    "coderunner": _code_runner,
}
