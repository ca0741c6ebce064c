"""Source files as the answers to code questions. They run as they are: an editor does not change code."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import PurePosixPath

from studyhall.core.errors import Refused
from studyhall.core.messages import Message
from studyhall.documents import decode_text, suffix_of
from studyhall.exams.code.forbidden import forbidden_uses
from studyhall.exams.papers.labels import leading_number
from studyhall.exams.papers.lines import Line
from studyhall.exams.papers.schema import CodeLanguage, CodeQuestion
from studyhall.exams.sheets.bundles import bundle
from studyhall.exams.sheets.cells import Cells, tested_names
from studyhall.exams.sheets.identity import Identity, identity_in
from studyhall.exams.sheets.linking import HEADER_SUFFIXES, Links, Source
from studyhall.exams.sheets.names import is_personal
from studyhall.exams.sheets.numbers import QuestionIndex
from studyhall.exams.sheets.schema import Answer, Sheet

_LANGUAGES: dict[str, CodeLanguage] = {
    ".py": "python", ".pyw": "python", ".c": "c", ".cpp": "cpp", ".cc": "cpp", ".cxx": "cpp", ".java": "java",
    **dict.fromkeys(HEADER_SUFFIXES, "c"),
}  # fmt: skip
SOURCE_SUFFIXES = frozenset(_LANGUAGES)
_MOST_NAMED = 10
_MOST_ATTEMPTS = 3
_TWICE = Message("exams.sheet_doubt_twice")
_COMMENT = re.compile(r"\s*(?:#(?!include|define)|//|/?\*)")


@dataclass(frozen=True)
class _Offer:
    """A file as the answer to one question."""

    source: Source
    answer: Answer
    rank: tuple[bool, ...]


def open_source(index: QuestionIndex, path: str, data: bytes) -> Source:
    if not any(isinstance(question, CodeQuestion) for question in index.questions):
        raise Refused("exams.sheet_no_code_question", name=path)
    code = decode_text(path, data) if data else ""
    comments = [Line(text) for text in code.split("\n")[:20] if _COMMENT.match(text)]
    return Source(path, code, _LANGUAGES[suffix_of(path)], identity_in(comments))


def read_alone(index: QuestionIndex, source: Source) -> Sheet:
    """As if it were the only file, which is enough to tell whose it is."""
    return _Reader(index, [source]).sheet([source])


def read_sources(
    index: QuestionIndex, sources: Sequence[Source], *, one_student: bool = False
) -> list[Sheet]:
    """A sheet for each student number, and one for each program that bears none."""
    reader = _Reader(index, sources)
    owned: dict[object, list[Source]] = defaultdict(list)
    for source in reader.programs():
        owned[source.owner or source].append(source)
    sheets = []
    for some in owned.values():
        sheet = reader.sheet(some)
        is_class = not one_student and _are_several_students(some, sheet)
        sheets += [reader.sheet([source]) for source in some] if is_class else [sheet]
    return sheets


def _are_several_students(sources: Sequence[Source], sheet: Sheet) -> bool:
    """Whether rival programs share a number only because it is their class's."""
    names = {
        name for source in sources if (name := source.identity.name) and (name.isascii() or is_personal(name))
    }
    has_rivals = any(_TWICE in answer.doubts for answer in sheet.answers.values())
    return has_rivals and (len(names) > 1 or len(sheet.unassigned) >= _MOST_ATTEMPTS)


class _Reader:
    def __init__(self, index: QuestionIndex, sources: Sequence[Source]) -> None:
        self._index, self._sources, self._links = index, sources, Links(sources)
        self._questions = {at: q for at, q in enumerate(index.questions) if isinstance(q, CodeQuestion)}
        self._tested = {at: tested_names(question) for at, question in self._questions.items()}

    def programs(self) -> list[Source]:
        """The files that are more than part of another's program."""
        users = [source for source in self._sources if not source.is_test]
        used = {use.source for user in users for use in self._links.used_by(user)}
        started = {use.source for user in users if user.has_main for use in self._links.used_by(user)}
        programs = {
            source
            for source in self._sources
            if source not in used
            or (source.has_main and source not in started)
            or (not source.is_header and self._spelled_out(source))
        }
        covered = programs | {use.source for use in self._links.needed_by(programs)}
        for source in self._sources:  # files that only use each other
            if source not in covered:
                programs.add(source)
                covered.update(use.source for use in self._links.needed_by([source]))
        return [s for s in self._sources if s in programs and (s.code.strip() or s.stem != "__init__")]

    def _spelled_out(self, source: Source) -> set[int]:
        """The questions that the file's name or its functions show it to answer."""
        defined = set(re.findall(r"(?m)^(?:def|class) (\w+)", source.code))
        named = self._index.in_file_name(source.path)
        tested = {at for at, names in self._tested.items() if source.language == "python" and names & defined}
        return tested | {at for at in self._questions if at == named}

    def sheet(self, sources: Sequence[Source]) -> Sheet:
        offers: dict[int, list[_Offer]] = defaultdict(list)
        unclear: dict[int, list[Message]] = defaultdict(list)
        unassigned, identity = [], Identity()
        for source in sources:
            identity |= source.identity
            fitting = {at: q for at, q in self._questions.items() if q.language == source.language}
            found = dict(self._offers(source, fitting))
            for at, offer in found.items():
                offers[at].append(offer)
            if not found and source.code.strip():
                unassigned.append(source.code)
                for at in self._questions if source.is_header else fitting or self._questions:
                    unclear[at].append(Message("exams.sheet_doubt_which", {"name": source.path}))
        answers = {}
        for at, question in self._questions.items():
            if offers[at]:
                answer, others = self._best(question, offers[at])
                unassigned += others
                answers[question.id] = answer.cautioned(*unclear[at][:_MOST_NAMED])
            else:
                answers[question.id] = Answer(doubts=tuple(unclear[at][:_MOST_NAMED]))
        return Sheet(
            source=next((source for source in sources if source.has_main), sources[0]).path,
            student_id=identity.student_id,
            name=identity.name,
            possible_ids=tuple(dict.fromkeys(identity.possible_ids)),
            conflict=identity.conflict,
            answers={name: answer for name, answer in answers.items() if not answer.is_empty},
            unassigned=tuple(dict.fromkeys(unassigned)),
        )

    def _offers(self, source: Source, fitting: dict[int, CodeQuestion]) -> Iterator[tuple[int, _Offer]]:
        if not source.code.strip() or (source.is_header and "{" not in source.bare):
            return
        spelled = self._spelled_out(source) & (fitting or self._questions).keys()
        if (named := _by_name(self._index, source.path, fitting or self._questions)) is not None:
            answers = {named: Answer(text=source.code)}
        else:
            answers = _by_comments(self._index, source, fitting)
            answers |= {at: Answer(text=source.code) for at in spelled - answers.keys()}
        for at, answer in answers.items():
            answer = self._joined(self._questions[at], [source], answer)
            if not fitting:
                answer = answer.doubted(Message("exams.sheet_doubt_language", {"name": source.path}))
            yield (
                at,
                _Offer(source, answer, (bool(fitting), not source.is_test, at in spelled, source.has_main)),
            )

    def _joined(self, question: CodeQuestion, roots: Sequence[Source], answer: Answer) -> Answer:
        files = list(dict.fromkeys([*roots, *(use.source for use in self._links.needed_by(roots))]))
        if len(files) == 1:
            return answer
        names = ", ".join(PurePosixPath(file.path).name for file in files[:_MOST_NAMED])
        joined = Answer(text=bundle(self._links, roots, answer.text), cautions=answer.cautions)
        # A module goes in as a string, where the grader does not look for forbidden names.
        banned = [
            Message("exams.sheet_doubt_forbidden", {"name": file.path, "word": word})
            for file in (files[1:] if question.language == "python" else ())
            for word in forbidden_uses(file.code, "python", question.forbidden)
        ]
        return joined.doubted(*banned).cautioned(Message("exams.sheet_caution_joined", {"names": names}))

    def _best(self, question: CodeQuestion, offers: list[_Offer]) -> tuple[Answer, list[str]]:
        """The answer among one student's files for a question, and the texts of those left over."""
        best, *others = sorted(offers, key=lambda offer: offer.rank, reverse=True)
        sources = [offer.source for offer in (best, *others) if offer.rank == best.rank]
        names = [name for source in sources for name in source.defines]
        answer = best.answer
        # Classes or functions for the paper's own `main` to call.
        if len(sources) > 1 and not best.source.has_main and names and len(set(names)) == len(names):
            answer = self._joined(question, sources, Answer(text=best.source.code)).doubted(*answer.doubts)
            others = [offer for offer in others if offer.rank != best.rank]
        inside = {use.source for use in self._links.needed_by([best.source])}
        others = [o for o in others if o.answer.text != answer.text and o.source not in inside]
        if any(offer.rank == best.rank for offer in others):
            answer = answer.doubted(_TWICE)
        left = [Message("exams.sheet_caution_other_file", {"name": o.source.path}) for o in others]
        return answer.cautioned(*left[:_MOST_NAMED]), [offer.source.code for offer in others]


def _by_name(index: QuestionIndex, path: str, questions: dict[int, CodeQuestion]) -> int | None:
    if len(questions) == 1:
        return next(iter(questions))
    file = PurePosixPath(path)
    for name in (file.stem, *[folder for folder in reversed(file.parent.parts) if folder != "src"][:1]):
        ordinal = re.search("第.{1,3}题", name)
        words = [name, *re.split(r"[\s_-]+", name), *re.findall(r"(?<!\d)0?(\d{1,2})(?!\d)", name)]
        places = {index.named(word) for word in words} | {index.headed(ordinal[0]) if ordinal else None}
        if len(named := [at for at in questions if at in places]) == 1:
            return named[0]
    return None


def _by_comments(
    index: QuestionIndex, source: Source, questions: dict[int, CodeQuestion]
) -> dict[int, Answer]:
    """Divides a file at comments such as `# Question 7`. What stands above the first is shared."""
    texts = source.code.split("\n")
    marks = []
    for row, (text, code) in enumerate(zip(texts, source.bare.split("\n"), strict=True)):
        number = (
            leading_number(text) if _COMMENT.match(text) and not (text[0].isspace() or code.strip()) else None
        )
        if number and (at := index.named(number.value)) is not None and at in questions:
            marks.append((row, at, number.style == "named"))
    # Beside `# Question 7`, a `# 2. print` is a step of the program.
    is_plain = any(named for *_, named in marks)
    starts = {row: at for row, at, named in marks if named == is_plain}
    edges = [0, *starts, len(texts)]
    parts = ["\n".join(texts[start:end]) for start, end in pairwise(edges)]
    cells, answers = Cells(parts) if source.language == "python" else None, {}
    for at in dict.fromkeys(starts.values()):
        own = [part for part, place in enumerate(starts.values(), 1) if place == at]
        text = "\n".join(filter(None, [parts[0], *(parts[part] for part in own)]))
        tested = tested_names(questions[at])
        if cells and Cells([text]).undefined() & cells.defined():
            text = cells.program([0, *own], tested).text
        is_cut = len(set(starts.values())) > 1 or not is_plain
        answers[at] = Answer(text=text, cautions=(Message("exams.sheet_caution_divided"),) if is_cut else ())
    return answers
