"""Moodle XML."""

import re
from urllib.parse import unquote

from lxml import etree

from studyhall.core.errors import Refused
from studyhall.exams.papers.data_references import PACKAGE_BYTES
from studyhall.exams.papers.importing.coderunner.exported import ExportedQuestion, is_prototype, prototypes_in
from studyhall.exams.papers.importing.coderunner.questions import set_code_runner
from studyhall.exams.papers.importing.found import FoundQuestion, Note
from studyhall.exams.papers.importing.moodle_cloze import set_cloze, take_cloze
from studyhall.exams.papers.importing.moodle_text import HTML, MoodleText, shown
from studyhall.exams.papers.importing.sql_tasks import set_sql_essay
from studyhall.exams.papers.importing.weighted import (
    FULL,
    Weighted,
    category_tag,
    digits,
    listed,
    number_in,
    number_key,
    set_blanks,
    set_choice,
    text_key,
    weight_of,
)
from studyhall.exams.papers.named_files import too_much_data
from studyhall.exams.papers.notation import read_truth
from studyhall.exams.papers.pictures import picture_from_address
from studyhall.exams.papers.program_tests import CodeLanguage

Element = etree._Element
_CLOZE = {"cloze", "multianswer"}
_EMPTY_FIELD = re.compile(r"<p\b[^<>]*>(?:<br ?/?>|&nbsp;)?</p>")
_ESSAY_RULES = ("minwordlimit", "maxwordlimit", "attachments", "attachmentsrequired")


def read_moodle(name: str, text: str, language: CodeLanguage | None = None) -> list[FoundQuestion]:
    """`language` is that of the questions which leave it to the student."""
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, huge_tree=True, encoding="utf-8", remove_comments=True
    )
    try:
        root = etree.fromstring(text.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise Refused("exams.import_bad_xml", name=name, line=error.lineno) from None
    prototypes = prototypes_in(root)
    found, category, described, size = [], "", "", 0
    for element in root.iter("question"):
        if element.get("type") == "category":
            category, described = category_tag(_raw(element.find("category"))), ""
            continue
        is_runner = element.get("type") == "coderunner" and not is_prototype(element)
        runner = ExportedQuestion(element, prototypes) if is_runner else None
        if runner and (size := size + runner.size) > PACKAGE_BYTES:  # each copies its prototype's files
            raise too_much_data(name)
        found.append(_question(runner.element if runner else element, category))
        if runner:
            set_code_runner(found[-1], runner, language)
        elif element.get("type") == "essay":
            set_sql_essay(found[-1], described)
        elif element.get("type") == "description":
            described = found[-1].fields["text"]
    if found and not any("type" in one.fields for one in found):
        kinds = {"prototype" if is_prototype(one) else one.get("type", "") for one in root.iter("question")}
        raise Refused("exams.import_other_types", name=name, types=", ".join(sorted(kinds - {"category"})))
    return found


def _value(element: Element, path: str) -> str:
    return (element.findtext(path) or "").strip()


def _is_on(element: Element, path: str, default: str = "") -> bool:
    return (_value(element, path) or default).lower() not in {"", "0", "false"}


def _raw(holder: Element | None) -> str:
    """In a file written by hand, the HTML may stand there unescaped."""
    text = None if holder is None else holder.find("text")
    if text is None:
        return ""
    return ((text.text or "") + "".join(etree.tostring(tag, encoding="unicode") for tag in text)).strip()


def _format(element: Element, holder: Element | None = None) -> str:
    """A part of a question that states no format has that of the question's text."""
    holders = (one for one in (holder, element.find("questiontext")) if one is not None)
    return next(filter(None, (one.get("format") for one in holders)), HTML).strip()


def _shown(element: Element, holder: Element | None) -> MoodleText:
    return shown(_raw(holder), _format(element, holder))


def _question(element: Element, category: str) -> FoundQuestion:
    kind, holder = element.get("type", ""), element.find("questiontext")
    source, gaps = take_cloze(_raw(holder), _format(element)) if kind in _CLOZE else (_raw(holder), [])
    stem = shown(source, _format(element))
    tags = [tag.text for tag in element.iterfind("tags/tag/text") if tag.text and tag.text.strip()]
    points = number_in(_value(element, "defaultgrade"))
    found = FoundQuestion(
        {
            "text": stem.text or _raw(element.find("name")),
            "points": None if points is None else digits(points),
            "tags": tags or ([category] if category else []),
        },
        list(stem.notes),
    )
    found.fields["explanation"] = _for_later(found, element, "generalfeedback")
    pictures = _pictures(holder, stem)
    if old_style := _value(element, "image_base64") or _value(element, "image"):
        pictures.append(picture_from_address(f"data:,{old_style}"))
    if kind == "multichoice":
        pictures += _choice(found, element)
    elif gaps:
        set_cloze(found, gaps)
    elif reader := _READERS.get(kind):
        reader(found, element)
        found.notes += [Note("answer_in_text", gap.source) for gap in take_cloze(stem.text, HTML)[1]]
    found.add_pictures(pictures)
    found.notes += _notes_on_sitting(element)
    return found


def _notes_on_sitting(element: Element) -> list[Note]:
    remarks = [*element.iterfind("answer/feedback"), *element.iterfind("correctfeedback")]
    remarks += [*element.iterfind("partiallycorrectfeedback"), *element.iterfind("incorrectfeedback")]
    applies = {
        "feedback": any(_raw(remark) for remark in remarks),
        "retries": element.find("hint") is not None or bool(_value(element, "penaltyregime")),
        "withdrawn": _is_on(element, "hidden"),
    }
    return [Note(cause) for cause, holds in applies.items() if holds]


def _pictures(holder: Element | None, text: MoodleText) -> list[str]:
    files = {
        file.get("path", "/") + file.get("name", ""): f"data:,{file.text or ''}"
        for file in ([] if holder is None else holder.iterfind("file"))
    }
    paths = (unquote(address.split("?")[0]).removeprefix("@@PLUGINFILE@@") for address in text.pictures)
    return [picture_from_address(files.get(path, path)) for path in paths]


def _for_later(found: FoundQuestion, element: Element, name: str) -> str:
    """A text that students do not see with the question, and whose pictures must not join it."""
    text = _shown(element, element.find(name))
    notes = [note for note in text.notes if note.cause not in {"styling", "emphasis"}]
    found.notes += [*notes, *([Note("answer_picture")] if text.pictures else [])]
    return text.text


def _weight(answer: Element) -> float:
    return 100 * weight_of(old) if (old := _value(answer, "fraction")) else weight_of(answer.get("fraction"))


def _answers(element: Element) -> list[Weighted]:
    return [Weighted(_raw(a), _weight(a), _value(a, "tolerance")) for a in element.iterfind("answer")]


def _choice(found: FoundQuestion, element: Element) -> list[str]:
    """Gives the pictures of the options."""
    options, pictures = [], []
    for answer in element.iterfind("answer"):
        text, own = _shown(element, answer), _raw(answer)
        empty = not own or (_format(element, answer) == HTML and _EMPTY_FIELD.fullmatch(own))
        if _weight(answer) or not empty:  # Moodle drops the empty rows of its form
            options.append(Weighted(text.text or ("" if text.pictures else own), _weight(answer)))
            pictures += _pictures(answer, text)
            found.notes += text.notes
    set_choice(found, options, single=_is_on(element, "single", "true"))
    if pictures:
        found.notes.append(Note("option_pictures"))
    if _is_on(element, "shuffleanswers"):
        found.notes.append(Note("shuffled"))
    return pictures


def _truth(found: FoundQuestion, element: Element) -> None:
    """Old exports have the two words translated, with true first."""
    answers = _answers(element)
    verdicts = set()
    for position, answer in enumerate(answers):
        if answer.weight > 0:
            read = read_truth(answer.text)
            verdicts.add(read.value if read and read.sure else position == 0)
    found.fields |= {"type": "true_false", "answer": min(verdicts) if len(verdicts) == 1 else None}
    if len(verdicts) > 1 or any(answer.weight and answer.weight < FULL for answer in answers):
        found.notes.append(Note("weights", listed(answers)))


def _short(found: FoundQuestion, element: Element) -> None:
    set_blanks(found, [text_key(found, _answers(element))], case_sensitive=_is_on(element, "usecase"))


def _numerical(found: FoundQuestion, element: Element) -> None:
    set_blanks(found, [number_key(found, _answers(element))], case_sensitive=False)
    if units := list(element.iterfind("units/unit")):
        scales = (f"{_value(unit, 'unit_name')} (× {_value(unit, 'multiplier') or 1})" for unit in units)
        found.notes.append(Note("units", ", ".join(scales)))


def _essay(found: FoundQuestion, element: Element) -> None:
    found.fields |= {"type": "short", "reference": _for_later(found, element, "graderinfo")}
    if template := _for_later(found, element, "responsetemplate"):
        found.fields["text"] += f"\n\n{template}"
    if rules := [f"{name}: {_value(element, name)}" for name in _ESSAY_RULES if _is_on(element, name)]:
        found.notes.append(Note("essay_rules", ", ".join(rules)))


_READERS = {"truefalse": _truth, "shortanswer": _short, "numerical": _numerical, "essay": _essay}
