"""Source files as the answers to code questions. They run as they are: an editor does not change code."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

from studyhall.core.errors import Refused
from studyhall.core.messages import Message
from studyhall.documents import decode_text, suffix_of
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.lines import Line
from studyhall.exams.papers.program_files import MOST_FILES, files_in
from studyhall.exams.papers.program_parts import SUFFIX_LANGUAGES
from studyhall.exams.sheets.identity import Identity, identity_in
from studyhall.exams.sheets.names import is_personal
from studyhall.exams.sheets.numbers import QuestionIndex
from studyhall.exams.sheets.placing import COMMENT, by_comments, by_number, comments_of, plainly_named
from studyhall.exams.sheets.projects import MOST_NAMED, Projects, joined_caution, was_replaced
from studyhall.exams.sheets.remarks import named_in, numbered_in, remarked
from studyhall.exams.sheets.schema import Answer, Sheet
from studyhall.exams.sheets.sharing import borrowing, misplaced
from studyhall.exams.sheets.source_file import Source
from studyhall.exams.sheets.sql_files import sql_answers, whole_script

SOURCE_SUFFIXES = frozenset(SUFFIX_LANGUAGES)
_READS = re.compile(
    r"\b(?:input|stdin|\w*scanf\w*|cin|f?get(?:s|c|char|line)|System\.in|console|readln|readFileSync)\b"
)
_CPP = re.compile(r"\b(?:std|class|iostream|template|new)\b")
_MOST_ATTEMPTS = 3
_ELSEWHERE = Message("exams.sheet_caution_elsewhere")
_TWICE = Message("exams.sheet_doubt_twice")


@dataclass(frozen=True)
class _Offer:
    """A file as the answer to one question."""

    source: Source
    code: str
    """As much of the file as answers it."""
    answer: Answer
    """With the files that it needs."""
    rank: tuple[bool, ...]
    is_guess: bool = False
    """Only a number in its path, which may be a lab's, ties it to the question."""


def open_source(index: QuestionIndex, path: str, data: bytes) -> Source:
    if not index.programs:
        raise Refused("exams.sheet_no_code_question", name=path)
    code = decode_text(path, data) if data else ""
    comments = [Line(text) for text in code.split("\n")[:20] if COMMENT.match(text)]
    return Source(path, code, SUFFIX_LANGUAGES[suffix_of(path)], identity_in(comments))


def read_alone(index: QuestionIndex, source: Source) -> Sheet:
    """As if it were the only file, which is enough to tell whose it is."""
    return _Reader(index, [source]).sheet([source])


def read_sources(
    index: QuestionIndex, sources: Sequence[Source], *, one_student: bool = False
) -> list[Sheet]:
    """A sheet for each student number, and one for each program that bears none."""
    reader = _Reader(index, sources)
    sheets: list[Sheet] = []
    for some, beside in reader.groups():
        sheet = reader.sheet(some, beside)
        if not one_student and _are_several_students(some, sheet):
            sheets += _held_apart([reader.sheet([source]) for source in some])
        else:
            sheets.append(reader.with_rest(sheet, some, beside))
    return sheets


def _held_apart(sheets: Sequence[Sheet]) -> Iterator[Sheet]:
    for sheet, other in zip(sheets, [*sheets[1:], sheets[0]], strict=True):
        shared = Message("exams.sheet_owner_shared", {"number": sheet.student_id, "name": other.source})
        yield sheet.model_copy(update={"conflict": sheet.conflict or shared}) if sheet.student_id else sheet


def _are_several_students(sources: Sequence[Source], sheet: Sheet) -> bool:
    """Whether rival programs share a number only because it is their class's."""
    names = {
        name for source in sources if (name := source.identity.name) and (name.isascii() or is_personal(name))
    }
    has_rivals = any(_TWICE in answer.doubts for answer in sheet.answers.values())
    has_rivals |= len({source.code for source in sources}) < len(sources)
    return has_rivals and (len(names) > 1 or len(sheet.unassigned) >= _MOST_ATTEMPTS)


def _which(source: Source) -> Message:
    return Message("exams.sheet_doubt_which", {"name": source.path})


def _whole(source: Source) -> Answer:
    return whole_script(source.code) if source.language == "sql" else Answer(text=source.code)


class _Reader:
    def __init__(self, index: QuestionIndex, sources: Sequence[Source]) -> None:
        self._index, self._sources, self._projects = index, sources, Projects(index, sources)
        self._questions, self._tested, self._links = index.programs, index.tested_names, self._projects.links

    def groups(self) -> list[tuple[list[Source], list[Source]]]:
        """Each student's programs, and the tests and copies beside them, as far as that can be told."""
        programs = self._programs()
        whose: dict[Source, object] = {source: source.owner or source for source in programs}
        for source in programs:  # what a question asks for together is one student's
            needed = self._links.needed_by([source])
            for at in sorted({at for one in needed for at in self._projects.wanted[one]}):
                files = [one for one in self._projects.files_of(at, [source]) if one in whose]
                tied = [source, *(one for one in files if at in self._projects.wanted[one])]
                keys = [whose[one] for one in tied]
                shared = next((key for key in keys if isinstance(key, str)), keys[-1])
                whose |= {one: shared for one in tied if not one.owner}
        groups: dict[object, tuple[list[Source], list[Source]]] = defaultdict(lambda: ([], []))
        for source in programs:
            groups[whose[source]][0].append(source)
        neighbours = {source.home: whose[source] for source in programs}
        for source in self._sources:
            if source in self._projects.beside:
                groups[source.owner or neighbours.get(source.home, source.home)][1].append(source)
        return list(groups.values())

    def _programs(self) -> list[Source]:
        """The files that are more than part of another's program."""
        work = [source for source in self._sources if source not in self._projects.beside]
        users = [source for source in work if not source.is_test]
        used = {use.source for user in users for use in self._links.used_by(user)}
        started = {use.source for user in users if user.has_main for use in self._links.used_by(user)}
        programs = {
            source
            for source in work
            if source not in used
            or (source.has_main and source not in started)
            or (not source.is_header and (self._spelled_out(source) or self._projects.wanted[source]))
        }
        covered = set(self._links.needed_by(programs))
        for source in work:  # files that only use each other
            if source not in covered:
                programs.add(source)
                covered.update(self._links.needed_by([source]))
        return [s for s in work if s in programs and (s.code.strip() or s.stem != "__init__")]

    def _spelled_out(self, source: Source) -> set[int]:
        """The questions that the file's name or its functions show it to answer."""
        named = self._index.in_file_name(source.path)
        defined = source.defines if source.language == "python" else frozenset()
        return {at for at, names in self._tested.items() if at == named or names & defined}

    def with_rest(self, sheet: Sheet, programs: Sequence[Source], beside: Sequence[Source]) -> Sheet:
        """The student's own tests and notes are there for the teacher to see, and put nothing in doubt."""
        is_changed = [one.is_changed for one in self._projects.expected.values()]
        rest = [s.code for s in beside if s in self._projects.own_tests or any(it(s) for it in is_changed)]
        rest += [note for source in self._links.needed_by([*programs, *beside]) for note in source.notes]
        texts = dict.fromkeys(text for text in (*sheet.unassigned, *rest) if text.strip())
        return sheet.model_copy(update={"unassigned": tuple(texts)})

    def sheet(self, sources: Sequence[Source], beside: Sequence[Source] = ()) -> Sheet:
        identity = reduce(or_, (source.identity for source in sources or beside), Identity())
        offers = self._all_offers(sources)
        placed = {offer.source for some in offers.values() for offer in some}
        placed.update(one for at, some in offers.items() for one in self._taken_along(at, some))
        unclear = [source for source in sources if source not in placed and source.code.strip()]
        unassigned, found = [source.code for source in unclear], {}
        for at in self._questions:
            changed = [was_replaced(one) for one in beside if self._projects.expected[at].is_changed(one)]
            which = [_which(source) for source in unclear if at in self._open_to(source)][:MOST_NAMED]
            if offers[at]:
                answer, others = self._best(at, offers[at])
                unassigned += others
                found[at] = answer.cautioned(*which, *changed)
            else:
                found[at] = Answer(doubts=(*which, *changed))
        answers = self._guarded(sources, offers, found)
        return Sheet(
            source=next((source for source in sources if source.has_main), [*sources, *beside][0]).path,
            student_id=identity.student_id,
            name=identity.name,
            possible_ids=tuple(dict.fromkeys(identity.possible_ids)),
            conflict=identity.conflict,
            answers={name: answer for name, answer in answers.items() if not answer.is_empty},
            unassigned=tuple(dict.fromkeys(unassigned)),
        )

    def _taken_along(self, at: int, offers: Sequence[_Offer]) -> list[Source]:
        """The files that the question asks for, in the answer that will be taken."""
        best = max(offers, key=lambda offer: offer.rank, default=None)
        files = self._projects.files_of(at, [best.source]) if best else []
        return [source for source in files if at in self._projects.wanted[source]]

    def _fitting(self, source: Source) -> dict[int, CodeQuestion]:
        return {at: q for at, q in self._questions.items() if q.language == source.language}

    def _open_to(self, source: Source) -> dict[int, CodeQuestion]:
        return self._questions if source.is_header else self._fitting(source) or self._questions

    def _all_offers(self, sources: Sequence[Source]) -> dict[int, list[_Offer]]:
        offers: dict[int, list[_Offer]] = {at: [] for at in self._questions}
        for source in sources:
            for at, offer in self._offers(
                source, sources[:MOST_NAMED] if source in sources[:MOST_NAMED] else [source]
            ):
                offers[at].append(offer)
        # One file and one question may be left over. Full marks will show that they belong together.
        leading = [max(offer.rank for offer in some) if some else () for some in offers.values()]
        placed = {
            offer.source
            for some, rank in zip(offers.values(), leading, strict=True)
            for offer in some
            if offer.rank == rank or not offer.is_guess
        }
        left = [s for s in sources if s not in placed and s.code.strip() and not (s.is_header or s.is_test)]
        free = [at for at in self._fitting(left[0]) if not offers[at]] if len(left) == 1 else []
        if len(free) == 1:
            offers = {at: [o for o in some if o.source is not left[0]] for at, some in offers.items()}
            answer = self._projects.answer(free[0], left, _whole(left[0]).cautioned(_which(left[0])))
            offers[free[0]] = [_Offer(left[0], left[0].code, answer, ())]
        return offers

    def _offers(self, source: Source, fellows: Sequence[Source]) -> Iterator[tuple[int, _Offer]]:
        if not source.code.strip() or (source.is_header and "{" not in source.bare):
            return
        fitting, whole = self._fitting(source), _whole(source)
        questions = fitting or self._questions
        spelled, is_guess = self._spelled_out(source) & questions.keys(), False
        named = next(iter(questions)) if len(questions) == 1 else plainly_named(self._index, source)
        is_sql = source.language == "sql"
        divided = (sql_answers if is_sql else by_comments)(self._index, source, fitting)
        numbered = by_number(self._index, source, fellows, questions)
        wanted = self._projects.wanted[source] & questions.keys()
        # Any question's program may be called `Main`.
        is_wanted = len(wanted) == 1 and len(divided) < 2 and not (source.has_main and numbered is not None)
        if named is not None and named in questions and not (named in divided and len(divided) > 1):
            answers = divided if is_sql and divided.keys() == {named} else {named: whole}
        elif is_wanted:
            answers = dict.fromkeys(spelled | wanted, whole)
        elif numbered is not None and not spelled and len(divided) < 2:
            is_marked = is_sql and bool(divided)
            answers, is_guess = (
                divided if is_marked else {numbered: whole},
                not (is_marked and numbered in divided),
            )
        else:
            answers = dict.fromkeys(spelled, whole) | divided
        for at, part in answers.items():
            answer = self._projects.answer(at, [source], part)
            if not fitting:
                answer = answer.doubted(Message("exams.sheet_doubt_language", {"name": source.path}))
            elif source.language == "cpp" and self._is_named_for_c(source):
                answer = answer.doubted(_which(source))
            yield at, _Offer(source, part.text, answer, (bool(fitting), *self._rank(at, source)), is_guess)

    def _rank(self, at: int, source: Source) -> tuple[bool, ...]:
        expected, is_spelled = self._projects.expected[at], at in self._spelled_out(source)
        is_called = at in self._projects.wanted[source] and not expected.needs_start
        is_first = expected.first is not None and expected.first.is_met_by(source)
        is_able = is_spelled or self._could_pass(at, source)
        runs_others = expected.needs_start and source not in self._projects.used
        is_named = is_spelled or is_called
        return is_able, not source.is_test, is_named, is_first, is_called, source.has_main, runs_others

    def _is_named_for_c(self, source: Source) -> bool:
        named = plainly_named(self._index, source)
        return any(at == named and question.language == "c" for at, question in self._questions.items())

    def _could_pass(self, at: int, source: Source) -> bool:
        """Not if the tests type something and it reads nothing, like an IDE's sample or a lone class."""
        question = self._questions[at]
        if not self._projects.expected[at].needs_start or _READS.search(question.setup):
            return True
        if source.is_compiled and not source.has_main:
            return False
        if question.reads or not any(test.input.strip() for test in question.tests):
            return True
        files = self._links.needed_by([source])
        return any(_READS.search(file.bare) or "open(0" in file.bare for file in files)

    def _guarded(
        self, sources: Sequence[Source], offers: dict[int, list[_Offer]], found: dict[int, Answer]
    ) -> dict[str, Answer]:
        """No mark is sure while a file that went to another question may hold this one's answer."""
        questions = self._index.questions
        answers = {at: found.get(at, Answer()) for at in range(len(questions))}
        causes = list(misplaced(questions, answers))
        causes += borrowing(questions, answers) if "sql" in self._index.languages else ()
        for at, some in offers.items():
            for offer in some[:MOST_NAMED]:
                others = [other for other in self._may_answer(offer, at, len(some) > 1) if other != at]
                causes += [(other, _which(offer.source)) for other in others if not offers[other]]
                if offer.is_guess and any(not offers[other] for other in others):
                    causes.append((at, _which(offer.source)))
        for at, cause in causes:
            answers[at] = answers[at].cautioned(cause)
        for source in sources[:MOST_NAMED]:
            comments = comments_of(source)
            for at, cause in named_in(self._index, comments, in_code=True):
                if not any(offer.source is source for offer in offers.get(at, ())):
                    answers[at] = remarked(answers[at], cause)
            for at, _ in numbered_in(self._index, comments):
                if at not in offers:
                    answers[at] = answers[at].cautioned(_ELSEWHERE)
        return {questions[at].id: answer for at, answer in answers.items()}

    def _may_answer(self, offer: _Offer, at: int, has_rival: bool) -> set[int]:
        """The questions that a file may answer as well as, or instead of, the one that it went to."""
        source, named = offer.source, plainly_named(self._index, offer.source)
        places = {named} & self._questions.keys()
        if offer.is_guess or (source.has_main and at in self._projects.wanted[source] and named != at):
            places |= self._fitting(source).keys()
        elif has_rival and at not in self._projects.wanted[source]:
            places |= {other for other in self._fitting(source) if not self._tested[other]}
        if source.language == "cpp" and named != at and not _CPP.search(source.bare):  # Visual Studio's C
            places |= {other for other, question in self._questions.items() if question.language == "c"}
        return {place for place in places if place is not None}

    def _best(self, at: int, offers: list[_Offer]) -> tuple[Answer, list[str]]:
        """The answer among one student's files for a question, and the texts of those left over."""
        projects = self._projects
        best, *others = sorted(offers, key=lambda offer: offer.rank, reverse=True)
        roots, files = [best.source], projects.files_of(at, [best.source])
        answer, left = best.answer, []
        for offer in others:
            source, is_equal = offer.source, offer.rank == best.rank
            # Classes or functions for the paper's own `main` to call.
            is_called = is_equal and source.is_compiled and source.defines and not source.has_main
            if source in files or offer.answer.text == best.answer.text:
                continue
            if len(files) < MOST_FILES and (
                (is_called and not projects.clashes(source, files)) or projects.is_part(at, source, files)
            ):
                roots.append(source)
                files = projects.files_of(at, roots)
            else:
                left.append(offer)
        if len(roots) > 1:
            answer = projects.answer(at, roots, answer.model_copy(update={"text": best.code}))
            answer = answer.cautioned(*[joined_caution(roots)] * best.source.is_compiled)
        left = [offer for offer in left if offer.source not in files]
        rivals = [offer for offer in left if not projects.only_tries(at, offer.source, files)]
        if any(offer.rank == best.rank for offer in rivals):
            answer = answer.doubted(_TWICE)
        named = [Message("exams.sheet_caution_other_file", {"name": o.source.path}) for o in rivals]
        whole = [o.answer.text if o in rivals and files_in(o.answer.text) else o.source.code for o in left]
        return answer.cautioned(*named[:MOST_NAMED]), whole
