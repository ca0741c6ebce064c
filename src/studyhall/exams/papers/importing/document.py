"""A paper written in Word, Markdown or plain text, or printed to PDF."""

from collections import Counter
from pathlib import PurePath

from studyhall.core.errors import TooLarge
from studyhall.exams.papers.importing.found import Found, Imported, Note, assemble
from studyhall.exams.papers.importing.items import Context, read_item
from studyhall.exams.papers.importing.key_lists import hand_out
from studyhall.exams.papers.importing.marks import marked_options
from studyhall.exams.papers.importing.outline import Item, outline_of
from studyhall.exams.papers.importing.programs import language_in
from studyhall.exams.papers.importing.reprints import without_reprints
from studyhall.exams.papers.lines import Line, text_of
from studyhall.exams.papers.schema import MAX_QUESTIONS
from studyhall.exams.sheets.identity import identity_in_line


def import_document(name: str, lines: list[Line]) -> Imported:
    outline = outline_of(lines)
    items = without_reprints(outline.items)
    if len(items) > MAX_QUESTIONS:
        raise TooLarge("exams.import_too_many", name=name, limit=MAX_QUESTIONS)
    loose = [line for line in outline.loose if line.text.strip() and not _is_for_a_name(line)]
    opening = next((line for line in lines if not line.is_empty), Line())
    titled = bool(loose) and loose[0].text == opening.text and len(opening.text) < 100
    title = loose.pop(0).text.strip("# ") if titled else PurePath(name).stem
    context = Context(language_in(f"{title} {name}") or language_in(text_of(lines)), _stars_mark(items))
    sizes = Counter(id(item.section) for item in items)

    def read(item: Item) -> Found:
        return read_item(item, sizes[id(item.section)], context)

    notes = [Note("left_out", text_of(loose))] if loose else []
    if any(line.picture is not None for line in outline.loose):
        notes.append(Note("loose_picture"))
    if merged := len(outline.items) - len(items):
        notes.append(Note("reprinted", str(merged)))
    for key in outline.keys:
        notes += hand_out([item for item in items if item.run in key.runs], key.lines, read)
    return assemble(name, title, [read(item) for item in items], notes)


def _is_for_a_name(line: Line) -> bool:
    return len(line.text) < 200 and "?" not in line.text and bool(identity_in_line(line.text))


def _stars_mark(items: list[Item]) -> bool:
    """A star in one question's options may be a pointer's. In most of them, it marks the keys."""
    choices = [marked for item in items if (marked := marked_options(item.lines))]
    starred = [marked for marked in choices if marked.starred]
    is_plain = any(not marked.stars_may_be_code for marked in starred)
    return is_plain and len(starred) > 1 and 3 * len(starred) >= 2 * len(choices)
