"""One numbered item of a document as a question."""

import re
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from studyhall.exams.papers.importing.accounting import unaccounted
from studyhall.exams.papers.importing.blank_keys import blank_key, fills_gaps
from studyhall.exams.papers.importing.choices import (
    Keys,
    choice_fields,
    is_verdict,
    take_verdict,
    truth_fields,
)
from studyhall.exams.papers.importing.code_tasks import code_fields
from studyhall.exams.papers.importing.found import FoundQuestion, Note
from studyhall.exams.papers.importing.gaps import numbered_gaps, take_gaps
from studyhall.exams.papers.importing.judge_programs import judge_program_in
from studyhall.exams.papers.importing.lettered_keys import answers_parts
from studyhall.exams.papers.importing.line_cues import asks, is_pick, questions
from studyhall.exams.papers.importing.marking import Layers, apply_rules, own_rules
from studyhall.exams.papers.importing.marks import marked_options
from studyhall.exams.papers.importing.outline import Item
from studyhall.exams.papers.importing.parts import parts_of
from studyhall.exams.papers.importing.problem_pages import page_fields
from studyhall.exams.papers.importing.programs import (
    ASKS_FOR_CODE,
    fenced_text,
    is_listing,
    language_in,
    language_of_fence,
)
from studyhall.exams.papers.importing.sample_blocks import sample_rows
from studyhall.exams.papers.importing.samples import has_samples
from studyhall.exams.papers.importing.sql_tasks import SqlSurroundings, is_sql_task, sql_fields
from studyhall.exams.papers.importing.styling import styling_in
from studyhall.exams.papers.importing.unlabelled import suspicions
from studyhall.exams.papers.labels import POINTS_NOTE, SectionType
from studyhall.exams.papers.lines import Line, text_lines, text_of
from studyhall.exams.papers.notation import CROSSES, read_choice, read_letters
from studyhall.exams.papers.options import Options
from studyhall.exams.papers.program_tests import CodeLanguage, SqlDialect
from studyhall.exams.papers.values import BLANK

_SEVERAL = re.compile(r"多选|不定项|(?:select|choose|check) (?:all|two|three)", re.I)
_CODE_SPAN = re.compile(r"(`+)([^`]+)\1")
_TRUTH = re.compile(r"true or false|true/false|\(T/F\)|判断(?:题|对错|正误)", re.I)


@dataclass(frozen=True)
class Context:
    """What the paper as a whole tells about each question."""

    language: CodeLanguage | None
    stars_mark: bool
    dialect: SqlDialect | None = None
    shared: list[Line] = field(default_factory=list)
    """The lines above the question that may give it its tables."""
    taken: dict[str, str] = field(default_factory=dict)
    """As in `SqlSurroundings`."""


def read_item(item: Item, siblings: int, layers: Layers, context: Context) -> FoundQuestion:
    parts, found = parts_of(item.lines, item.answer), FoundQuestion({"id": item.number}, list(item.notes))
    found.add_pictures([line.picture for line in parts.stem if line.picture is not None])
    page = page_fields([line for line in parts.stem if line.picture is None])
    stem = page.stem
    notes = [
        Decimal(note[1]) for line in stem if line.fence is None for note in POINTS_NOTE.finditer(line.text)
    ]
    if stated := re.match(r"\d{1,3}(?:\.\d+)?", text_of(parts.points)):
        notes = [Decimal(stated[0])]
    notes = notes or ([page.points] if page.points else [])
    rules = own_rules(stem)
    if len(notes) == 1:
        stem = [_without_points(line) for line in stem]
    written = list(dict.fromkeys(filter(None, (text_of(parts.answer), item.listed))))
    keys = Keys(written, text_of(parts.explanation), found.notes)
    answer = [*parts.answer, *(text_lines(item.listed) if item.listed else ())]
    found.fields |= _by_type(item, stem, answer, keys, context)
    if page.taken:
        found.fields |= page.limits if found.fields["type"] == "code" else {}
        found.notes.append(Note("page_fields", text_of(page.taken)))
    apply_rules(found, [*layers, [*rules, *keys.rules]], _own_points(notes) or None, siblings)
    said = [*keys.reasons, found.fields.get("explanation"), keys.explanation]
    found.fields["explanation"] = "\n".join(filter(None, said)).strip()
    found.fields["tags"] = [tag for tag in re.split("[,，、;；]", text_of(parts.tags)) if tag.strip()]
    if any(line.picture is not None for line in parts.answer):
        found.notes.append(Note("answer_picture"))
    if any(line.in_box for line in (*parts.stem, *parts.answer)):
        found.notes.append(Note("drawing"))
    if parts.marking:
        found.notes.append(Note("marking", text_of(parts.marking)))
    if parts.other_key and not parts.stray:
        found.notes.append(Note("check_key", parts.other_key))
    if crosses := [line.ornament for line in item.lines if line.ornament in set(CROSSES)]:
        found.notes.append(Note("check_key", f"{crosses[0]} {text_of(answer)}"))
    if parts.stray:
        found.notes.append(Note("unclear_start", parts.stray))
    found.notes += [
        *suspicions(_without_given(found.fields, stem), stem),
        *styling_in(stem, found.fields["text"]),
    ]
    if unread := [line for line in text_of([*item.lines, *answer]).split("\n") if "\ufffd" in line]:
        found.notes.append(Note("unread_sign", unread[0]))
    picked = keys.written if "options" in found.fields else []
    kept = [found.fields, picked, text_of(parts.points), [note.excerpt for note in found.notes]]
    if lost := [*unaccounted([*item.lines, *item.answer], kept), *unaccounted(item.twin, kept)]:
        found.notes.append(Note("left_out", "\n".join(dict.fromkeys(lost))))
    found.source = text_of(item.lines)
    return found


def _without_given(fields: dict[str, Any], stem: list[Line]) -> dict[str, Any]:
    """Neither a judge's finished program nor the tick for a table's key column is an answer."""
    if fields.get("language") == "sql":
        return fields | {"text": re.sub(r"(?m)^\|.*", "", fields["text"])}
    if not (judge := judge_program_in(stem)):
        return fields
    own = {line.text.expandtabs(4).strip() for line in judge.lines}
    others = (text for text in fields["text"].split("\n") if text.strip() not in own)
    return fields | {"text": "\n".join(others)}


def _without_points(line: Line) -> Line:
    note = POINTS_NOTE.search(line.text) if line.fence is None else None
    if not note:
        return line
    before, after = line[: note.start()], line[note.end() :]
    return replace(line, text=before.text + after.text, looks=before.looks.ljust(note.start()) + after.looks)


def _own_points(notes: list[Decimal]) -> Decimal | None:
    """The first figure may be the whole, of which the others are parts."""
    if len(notes) > 2 and notes[0] == sum(notes[1:]):
        return notes[0]
    return sum(notes, Decimal(0)) if notes else None


def _by_type(
    item: Item, stem: list[Line], answer: list[Line], keys: Keys, context: Context
) -> dict[str, Any]:
    kind, key, text, notes = item.section.type, text_of(answer), text_of(stem), keys.notes
    marked = marked_options(stem, expected=kind in {"single", "multiple"}, key=key)
    heading, has_tables = f"{item.section.title}\n{item.above}", bool(context.shared)
    numbered = numbered_gaps(stem)
    is_sql = numbered == stem and not BLANK.search(text) and is_sql_task(stem, answer, heading, has_tables)
    # The letters may be those of a sample or of a table's rows.
    has_data = sample_rows(stem) or (is_sql and any(line.table_row for line in stem) and not questions(text))
    is_picked = is_pick(key) or kind in {"single", "multiple"}
    if marked and (is_picked or not has_data) and _is_choice(marked.options, kind, key):
        several = kind == "multiple" or bool(_SEVERAL.search(text))
        return choice_fields(marked, keys, several=several, stars_mark=context.stars_mark)
    expected = kind == "true_false" or (kind is None and bool(_TRUTH.search(text)))
    statement, verdict = take_verdict(stem, expected=expected)
    is_judged = is_verdict(key.split("\n")[0]) and not BLANK.search(text)
    if expected or (kind is None and (verdict or is_judged)):
        return truth_fields(statement, verdict, keys)
    wants_code = ASKS_FOR_CODE.search(text[:80]) and not re.search(
        "简述|解释|说明|(?i:explain|describe)", text[:80]
    )
    is_code = kind == "code" or (kind is None and (wants_code or has_samples(stem) or judge_program_in(stem)))
    is_gapped = numbered != stem or (is_code and _has_empty_gaps_in_code(stem))
    if is_gapped and (fills_gaps(key, text_of(numbered)) or not (key or is_code)):
        gaps = [""] * len(BLANK.findall(text_of(numbered)))
        return {"type": "blank", "text": fenced_text(numbered), "answer": blank_key(gaps, keys)}
    if is_sql or (is_code and (language_of_fence(answer) or language_in(text, context.language)) == "sql"):
        around = SqlSurroundings(context.dialect, context.shared, context.taken)
        return sql_fields(stem, answer, around, notes)
    if is_code:
        return code_fields(stem, answer, notes, context.language)
    taken = [take_gaps(line, brackets=kind in {"blank", None}) for line in stem]
    filled = [gap for _, gaps in taken for gap in gaps]
    gapped = fenced_text([replace(line, text=text) for line, (text, _) in zip(stem, taken, strict=True)])
    if kind == "blank" or (kind is None and filled and ("_" in text or not all(filled))):
        return {"type": "blank", "text": gapped, "answer": blank_key(filled, keys)}
    if kind in {"single", "multiple"} or (
        marked is None and read_letters(key) and key.isupper() and "\n" in text
    ):
        notes.append(Note("no_options"))
    reference = _as_printed(answer)
    if stem and "_" in stem[0].text and any(filled):  # "The output is __42__."
        return {"type": "short", "text": gapped, "reference": reference or "\n".join(filled)}
    return {"type": "short", "text": fenced_text(stem), "reference": reference, "rubric": _rubric(answer)}


def _as_printed(answer: list[Line]) -> str:
    """It may be a program's output, so its first line keeps its indent, and a code span loses its marks."""
    texts = (
        span[2] if line.fence is None and (span := _CODE_SPAN.fullmatch(line.text.strip())) else line.text
        for line in answer
        if line.picture is None
    )
    return re.sub(r"\A\s*\n", "", "\n".join(texts).rstrip())


def _has_empty_gaps_in_code(stem: list[Line]) -> bool:
    gaps = [gap for line in stem for gap in take_gaps(line, brackets=False)[1]]
    return (
        bool(gaps) and not any(gaps) and any(line.fence is not None or is_listing(line.text) for line in stem)
    )


def _is_choice(options: Options, kind: SectionType | None, key: str) -> bool:
    """Lettered lines may also be the parts of an open question."""
    if kind not in {"single", "multiple"} and answers_parts(key, options.texts):
        return False
    key = key.split("\n")[0]
    is_picked = options.marked or is_pick(key)
    if not text_of(options.before) or not (
        is_picked or kind in {"single", "multiple"} or _are_statements(options)
    ):
        return False
    if kind in {"short", "code", "blank"}:
        return bool((options.marked and not options.partly) or (key.isupper() and read_letters(key)))
    is_brief = len(key) < 30 and not text_of(options.after)
    return bool(kind or is_picked or is_brief or not key or read_choice(key, options.texts))


def _are_statements(options: Options) -> bool:
    texts = options.texts.values()
    return options.set_apart or not all(map(asks, texts)) or any(len(text) < 12 for text in texts)


def _rubric(answer: list[Line]) -> list[dict[str, Any]]:
    """Lines of a model answer that each state their points."""
    marked = [(POINTS_NOTE.search(line.text), _without_points(line).text.strip("-* ")) for line in answer]
    points = [{"point": text, "points": note[1]} for note, text in marked if note and len(text) > 3]
    return points if len(points) > 1 else []
