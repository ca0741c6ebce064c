"""A paper written in Word, Markdown or plain text, or printed to PDF."""

from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import PurePath

from studyhall.core.errors import TooLarge
from studyhall.exams.papers.importing.found import FoundQuestion, ImportedPaper, Note, assemble
from studyhall.exams.papers.importing.headings import series_of
from studyhall.exams.papers.importing.items import Context, read_item
from studyhall.exams.papers.importing.key_lists import hand_out
from studyhall.exams.papers.importing.marks import marked_options
from studyhall.exams.papers.importing.outline import Item, outline_of
from studyhall.exams.papers.importing.parts import parts_of
from studyhall.exams.papers.importing.programs import language_in
from studyhall.exams.papers.importing.reprints import without_reprints
from studyhall.exams.papers.importing.rules import ScoringRule, rules_in
from studyhall.exams.papers.importing.sql_statements import given_statements
from studyhall.exams.papers.importing.sql_tasks import dialect_in, may_share_tables
from studyhall.exams.papers.importing.weighted import with_notes_gathered
from studyhall.exams.papers.importing.wrappers import unwrapped
from studyhall.exams.papers.labels import section_of
from studyhall.exams.papers.lines import Line, text_of
from studyhall.exams.papers.notation import CROSSES, TICKS
from studyhall.exams.papers.program_tests import CodeLanguage
from studyhall.exams.papers.schema import MAX_QUESTIONS
from studyhall.exams.sheets.identity import identity_in_line


def import_document(name: str, lines: list[Line], language: CodeLanguage | None = None) -> ImportedPaper:
    """`language` is that of the code questions which name none."""
    lines = unwrapped(lines)
    outline = outline_of(lines)
    items = without_reprints(outline.items)
    if len(items) > MAX_QUESTIONS:
        raise TooLarge("exams.import_too_many", name=name, limit=MAX_QUESTIONS)
    loose = [line for line in outline.loose if line.text.strip() and not _is_for_a_name(line)]
    opening = next((line for line in lines if not line.is_empty), Line())
    titled = bool(loose) and loose[0].text == opening.text and len(opening.text) < 100
    titled = titled and (bool(outline.preamble) or not any(item.section.type for item in items[:1]))
    title = loose.pop(0).text.strip("# ") if titled else PurePath(name).stem
    language = language or language_in(f"{title} {name}") or language_in(text_of(lines))
    context = Context(language, _stars_mark(items), dialect_in(f"{name}\n{text_of(lines)}"))
    shared = _shared_lines(items, outline.preamble)
    sizes = Counter(id(item.section) for item in items)
    stated = cache(_rules_of)
    preamble = _for_every_question(
        outline.preamble, is_above_question=bool(items) and not items[0].section.title
    )

    def read(item: Item) -> FoundQuestion:
        run_heading = "" if item.section.title and item.section.title in item.heading else item.heading
        layers = [
            stated(preamble, False),
            stated(item.section.title, True) if item.number else _for_a_task(item.section.title),
            *(stated(text, False) for text in (item.above, run_heading)),
        ]
        return read_item(item, sizes[id(item.section)], layers, replace(context, shared=shared[id(item)]))

    notes = []
    if any(line.picture is not None for line in outline.loose):
        notes.append(Note("loose_picture"))
    if doubtful := sorted({line.ornament for line in lines} - {"", *TICKS, *CROSSES}):
        notes.append(Note("key_signs", " ".join(doubtful)))
    if merged := len(outline.items) - len(items):
        notes.append(Note("reprinted", str(merged)))
    for key in outline.keys:
        notes += hand_out([item for item in items if item.run in key.runs], key.lines, read)
    found = [read(item) for item in items]
    rest = (replace(line, text=context.taken.get(line.text, line.text)) for line in loose)
    if left_out := text_of(line for line in rest if line.text):
        notes.insert(0, Note("left_out", left_out))
    return with_notes_gathered(assemble(name, title, found, notes))


def _shared_lines(items: list[Item], preamble: list[Line]) -> dict[int, list[Line]]:
    """For each item, the nearest text above it and under no question that may give it tables.

    Failing that, it is the nearest question that makes some.
    """
    shared: dict[int, list[Line]] = {}
    given, lent = preamble if may_share_tables(preamble) else [], list[Line]()
    for item in items:
        given = item.given if may_share_tables(item.given) else given
        shared[id(item)] = given or lent
        if not given and given_statements(text_of(item.lines)):
            stem = parts_of(item.lines, []).stem
            lent = stem if given_statements(text_of(stem)) and may_share_tables(stem) else lent
    return shared


def _for_every_question(preamble: list[Line], *, is_above_question: bool) -> str:
    """A heading right above the first question speaks only for the questions below it."""
    lines = [line for line in preamble if line.text.strip() and line.fence is None]
    is_headed = lines and (lines[-1].heading or series_of(lines[-1].text))
    return text_of(lines[:-1] if is_headed and is_above_question else lines)


def _rules_of(text: str, is_heading: bool) -> list[ScoringRule]:
    """Outside a section's heading, a total is more likely the whole paper's."""
    rules = [rule for line in text.split("\n") for rule in rules_in(line, is_heading=is_heading)]
    return [rule for rule in rules if rule.name != "words" and (is_heading or rule.name != "total")]


def _for_a_task(title: str) -> list[ScoringRule]:
    """The heading is the question, whose words may be about anything."""
    figures = [
        rule for rule in rules_in(title, is_heading=True) if rule.name in {"each", "each_blank", "total"}
    ]
    return [rule for rule in figures if rule.name != "total"] or figures[:1]


def _is_for_a_name(line: Line) -> bool:
    if len(line.text) >= 200 or "?" in line.text or _rules_of(line.text, False):
        return False
    return bool(identity_in_line(line.text)) and not section_of(line.text)


def _stars_mark(items: list[Item]) -> bool:
    """A star in one question's options may be a pointer's. In most of them, it marks the keys."""
    choices = [marked for item in items if (marked := marked_options(item.lines))]
    starred = [marked for marked in choices if marked.starred]
    is_plain = any(not marked.stars_may_be_code for marked in starred)
    return is_plain and len(starred) > 1 and 3 * len(starred) >= 2 * len(choices)
