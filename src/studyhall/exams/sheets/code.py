"""The program in the lines of an answer."""

import re
import textwrap
from collections.abc import Collection, Mapping, Sequence
from typing import assert_never

from studyhall.core.display import shortened
from studyhall.core.messages import Message
from studyhall.exams.papers.lines import Line, text_of
from studyhall.exams.papers.notation import gives_up
from studyhall.exams.papers.program_files import files_in, joined_files
from studyhall.exams.papers.program_parts import is_written_in
from studyhall.exams.papers.program_tests import CodeLanguage
from studyhall.exams.sheets.listed_files import java_files, listed_files, start_first
from studyhall.exams.sheets.printed import is_nothing
from studyhall.exams.sheets.repair import looks_like_code, repair_code
from studyhall.exams.sheets.schema import Answer
from studyhall.exams.sheets.sql_text import without_magics
from studyhall.exams.sheets.syntax import foreign_line

_TWIPS_PER_LEVEL = 200
_NOT_PROGRAMS = {"text", "output", "console", "bash"}
_PUBLIC_CLASS = re.compile(r"(?m)^public (?:final |abstract )?(?:class|interface|enum|record) ")
_NOT_CODE = Message("exams.sheet_doubt_not_code")
_BLOCKS = Message("exams.sheet_caution_blocks")
_JAVASCRIPT_MAGIC = re.compile(r"(?m)^%%(?:js|javascript|node|script node)\b.*\n?")
_LINE_NUMBER = re.compile(r"^ {0,4}(\d{1,4})(?:[.:)、]| ?\|)?(?:[ \t\xa0]|$)")


def read_code(lines: list[Line], language: CodeLanguage, given: Sequence[str], *, from_word: bool) -> Answer:
    """`given` is the code that the paper shows: its starter first."""
    written = text_of(lines)
    starter = list(files_in(given[0])) if given else []
    if names := files_in(written):
        if is_given(given, written):
            return Answer()
        parts = _under_headings(lines, names)
        answer = _as_files(parts, language, from_word, written)
        if answer.repairs or from_word or any(line.inexact for line in lines):
            return answer
        # As it was typed online, to its last line break.
        typed = "\n".join(line.text for line in lines if line.picture is None).lstrip()
        return answer.model_copy(update={"text": typed, "original": None})
    if listed := listed_files(lines, language, starter):
        if len(listed.lines) == 1 and not listed.lines.keys() & starter:
            alone = _one_file(next(iter(listed.lines.values())), language, given, from_word)
            return alone if alone.is_empty else alone.model_copy(update={"original": written})
        answer = _as_files(listed.lines, language, from_word, written)
        ordered = joined_files(start_first(files_in(answer.text), language, starter))
        answer = answer.model_copy(update={"text": ordered, "original": written})
        return answer.cautioned(Message("exams.sheet_caution_split")) if listed.is_guess else answer
    answer = _one_file(lines, language, given, from_word)
    if language == "java" and len(files := java_files(answer.text)) > 1:
        changed = {"text": joined_files(start_first(files, language, starter)), "original": written}
        answer = answer.model_copy(update=changed)
        return answer.model_copy(update={"cautions": tuple(c for c in answer.cautions if c != _BLOCKS)})
    return answer


def _under_headings(lines: list[Line], names: Collection[str]) -> dict[str, list[Line]]:
    parts: dict[str, list[Line]] = {}
    own: list[Line] = []
    for line in lines:
        if (name := next(iter(files_in(line.text.strip())), None)) and name in names:
            own = parts.setdefault(name, [])
        elif line.picture is None:
            own.append(line)
    return parts


def _as_files(
    parts: Mapping[str, list[Line]], language: CodeLanguage, from_word: bool, written: str
) -> Answer:
    read = {
        name: _one_file(lines, language, (), from_word)
        if is_written_in(name, language)
        else Answer(text=text_of([line for line in lines if line.fence is not None] or lines) + "\n")
        for name, lines in parts.items()
    }
    texts = {name: answer.text for name, answer in read.items()}
    if language == "java":  # the class decides what its file is called
        each = {name: java_files(text) if name.endswith(".java") else {} for name, text in texts.items()}
        named = [pair for name, text in texts.items() for pair in (each[name] or {name: text}).items()]
        texts = dict(named) if len(dict(named)) == len(named) else texts
    is_code = looks_like_code("\n".join(texts.values()), language)
    answer = Answer(
        text=joined_files(texts),
        original=written if any(one.original for one in read.values()) else None,
        repairs=tuple({repair.key: repair for one in read.values() for repair in one.repairs}.values()),
    )
    for one in read.values():  # one file may well hold nothing but a declaration
        answer = answer.doubted(*(doubt for doubt in one.doubts if doubt != _NOT_CODE or not is_code))
        answer = answer.cautioned(*one.cautions, *one.doubts)
    return answer


def _one_file(lines: list[Line], language: CodeLanguage, given: Sequence[str], from_word: bool) -> Answer:
    fenced = [line for line in lines if line.fence is not None and line.fence not in _NOT_PROGRAMS]
    tagged = [line for line in fenced if line.fence]
    chosen = (
        tagged or (lines if fenced and not looks_like_code(text_of(fenced), language) else fenced) or lines
    )
    kept = set(map(id, chosen))
    rest = text_of(line for line in lines if id(line) not in kept)
    texts = _unnumbered(chosen)
    typed = "\n".join(_lined_up(texts)).rstrip()
    indented = _indented(chosen, texts)
    code = "\n".join(_lined_up(indented)).rstrip()
    if inline := re.fullmatch(r"\s*`+([^`]+)`+", code):
        code = inline[1]
    in_cell, code = code, _without_magics(code, language)
    if is_given(given, code):
        return Answer() if is_given(given, rest) else Answer(text=rest, doubts=(_NOT_CODE,))
    own = _without_given(code, given) if language == "sql" else code
    answer = repair_code(own, language, from_word=from_word)
    if own != code:
        answer = answer.model_copy(update={"repairs": (Message("exams.sheet_repair_given"), *answer.repairs)})
    if rest or own != in_cell:
        answer = answer.model_copy(update={"original": text_of(lines)})
    if not looks_like_code(answer.text, language):
        return answer.doubted(_NOT_CODE)
    cells = {line.cell for line in chosen if _without_magics(line.text, language).strip()} - {None}
    blocks = sum(line.opens_block for line in chosen) + len(cells)
    is_moved = (
        indented != texts or textwrap.dedent(typed).strip() != textwrap.dedent("\n".join(texts)).strip()
    )
    causes = {
        "left_out": looks_like_code(rest, language),
        "blocks": blocks > 1 or len(_PUBLIC_CLASS.findall(answer.text)) > 1,
        "layout": (is_moved and language not in ("sql", "javascript"))
        or any(line.inexact for line in chosen if line.text.strip())
        or any(line.label or line.text != text for line, text in zip(chosen, texts, strict=True)),
    }
    cautions = [Message(f"exams.sheet_caution_{name}") for name, holds in causes.items() if holds]
    if foreign := foreign_line(answer.text, language):
        cautions.append(Message("exams.sheet_caution_foreign", {"line": shortened(foreign.strip(), 60)}))
    return answer.cautioned(*cautions)


def _without_magics(code: str, language: CodeLanguage) -> str:
    """Those that make a notebook's cell run in another language than Python."""
    match language:
        case "sql":
            return without_magics(code)
        case "javascript":
            return _JAVASCRIPT_MAGIC.sub("", code)
        case "python" | "c" | "cpp" | "java":
            return code
        case _:
            assert_never(language)


def _without_given(code: str, given: Sequence[str]) -> str:
    """A sheet may print the statements that make the question's tables, which must not run twice."""
    words = given[-1].split() if given else []
    if not (words and words[-1].endswith(";") and code.split()[: len(words)] == words):
        return code
    return code.split(maxsplit=len(words))[-1]


def is_given(given: Sequence[str], code: str) -> bool:
    """Whether the text adds nothing to what the paper gave."""
    return gives_up(code) or is_nothing(code) or any(code.split() == text.split() for text in given)


def _unnumbered(lines: list[Line]) -> list[str]:
    """Without Word's automatic numbers, or the line numbers that came along from an editor."""
    texts = [line.text[len(line.label) + 1 :] if line.label else line.text for line in lines]
    numbers = [_LINE_NUMBER.match(text) for text in texts if text.strip()]
    if len(numbers) > 1 and all(found and int(found[1]) == at for at, found in enumerate(numbers, 1)):
        return [_LINE_NUMBER.sub("", text, count=1) for text in texts]
    return texts


def _indented(lines: list[Line], texts: list[str]) -> list[str]:
    """Word turns a Tab at the start of a paragraph into an indent."""
    levels = sorted({round(line.indent / _TWIPS_PER_LEVEL) for line in lines if line.text.strip()})
    if any(text[:1].isspace() for text in texts if text.strip()) or len(levels) < 2:
        return texts
    depth = {level: at for at, level in enumerate(levels)}
    return [
        "    " * depth.get(round(line.indent / _TWIPS_PER_LEVEL), 0) + text
        for line, text in zip(lines, texts, strict=True)
    ]


def _lined_up(texts: list[str]) -> list[str]:
    first, *rest = texts or [""]
    # Below "7. n = 1", the other lines are often lined up with the first.
    if first.strip() and not first[0].isspace() and not re.search(r"[:：{(\[,\\]\s*(?:#.*)?$", first[-200:]):
        return [first, *textwrap.dedent("\n".join(rest)).split("\n")]
    return texts
