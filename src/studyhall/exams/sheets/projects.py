"""Which of a student's source files make up the answer to a question, and which only lie beside it."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from studyhall.core.messages import Message
from studyhall.exams.papers.program_files import files_in, joined_files
from studyhall.exams.papers.program_parts import is_written_in
from studyhall.exams.sheets.arranging import arranged
from studyhall.exams.sheets.expected import ExpectedFiles, uses_test_library
from studyhall.exams.sheets.linking import Links, Use
from studyhall.exams.sheets.numbers import QuestionIndex
from studyhall.exams.sheets.schema import Answer
from studyhall.exams.sheets.source_file import Source

MOST_NAMED = 10


class Projects:
    def __init__(self, index: QuestionIndex, sources: Sequence[Source]) -> None:
        self._index, self.links = index, Links(sources)
        self.expected = index.expected_files
        self.copies = {s for s in sources if any(one.is_copy(s) for one in self.expected.values())}
        """Of the teacher's test and support files."""
        self.wanted = {
            source: {at for at, one in self.expected.items() if one.met_by(source)} for source in sources
        }
        """The questions whose tests or starter ask for the file."""
        self.own_tests = {source for source in sources if self._is_own_test(source)} - self.copies
        self.beside = self.copies | self.own_tests
        work = [source for source in sources if source not in self.beside]
        self.used = {use.source for source in work for use in self.links.used_by(source)}

    def _is_own_test(self, source: Source) -> bool:
        if self.wanted[source] or not self.links.used_by(source):
            return source.name == "conftest.py"
        is_named = source.is_test or {"test", "tests"} & {
            *PurePosixPath(source.path).parent.parts,
            source.stem,
        }
        asserts = source.is_test and not source.is_compiled and re.search(r"\bassert\b", source.bare)
        return bool(is_named and uses_test_library(source)) or bool(asserts)

    def files_of(self, at: int, roots: Sequence[Source]) -> list[Source]:
        """These, what the question asks for besides, and all that they use."""
        files = self.links.needed_by([*roots, *(use.source for use in self._wanted_beside(at, roots[0]))])
        return [one for one in files if one is roots[0] or not self.expected[at].replaces(one)]

    def _wanted_beside(self, at: int, root: Source) -> list[Use]:
        expected, uses = self.expected[at], []
        held = self.links.needed_by([root])
        met = {need for one in held for need in expected.met_by(one)}
        for use in self.links.meeting(root, (need for need in expected.needs if need not in met)):
            source = use.source
            # Where nothing says whose it is, it must at least bear the name that is asked for.
            is_tied = source.owner or use.need.written or use.need.key.endswith(f" {source.stem}")
            is_rival = source.is_compiled and source not in held and self.clashes(source, held)
            if is_tied and not is_rival and source not in self.beside and expected.met_by(source):
                uses.append(use)
                held = self.links.needed_by([*held, source])
        return uses

    @staticmethod
    def clashes(source: Source, files: Sequence[Source]) -> bool:
        """Whether it defines what they do, as another attempt would."""
        names = source.defines - {"main", "Main"}
        return any(one.package == source.package and names & one.defines for one in files)

    def is_part(self, at: int, source: Source, files: Sequence[Source]) -> bool:
        """Whether a file that nothing uses belongs to the answer all the same, being no other attempt."""
        questions = self._index.programs.values()
        is_only = sum(is_written_in(source.path, question.language) for question in questions) == 1
        is_fitting = is_written_in(source.path, self._index.programs[at].language)
        is_alone = source.acts or self.clashes(source, files) or files_in(files[0].code)
        return bool(source.owner and is_only and is_fitting and not is_alone)

    def only_tries(self, at: int, source: Source, files: Sequence[Source]) -> bool:
        """Whether it is the student's own way to try out an answer that the tests call for themselves."""
        uses_it = any(use.source in files for use in self.links.used_by(source))
        is_idle = not self.expected[at].needs_start and at not in self.wanted[source]
        return uses_it and is_idle and at in self.wanted[files[0]] and not self.clashes(source, files)

    def answer(self, at: int, roots: Sequence[Source], answer: Answer) -> Answer:
        """The first root starts, and `answer` holds as much of it as is to run."""
        if files_in(answer.text):
            return answer
        expected, files = self.expected[at], self.files_of(at, roots)
        wanted = [Use(need, source) for source in files for need in expected.met_by(source)]
        changed = [one for one in self.links.needed_by(files) if expected.is_changed(one)]
        answer = answer.cautioned(*map(was_replaced, changed), *(c for one in files for c in one.cautions))
        if len(files) == 1 and not files[0].data and not _keeps_name(files[0], expected):
            return answer
        if unsure := [one for one in files[1:] if self._may_be_astray(at, one, files[0])]:
            answer = answer.cautioned(joined_caution([files[0], *unsure]))
        text = joined_files(arranged(self.links, files, wanted, answer.text))
        return answer.model_copy(update={"text": text})

    def _may_be_astray(self, at: int, source: Source, root: Source) -> bool:
        """A word may link a file that the student's compiler never saw, and a script may be no module."""
        if not source.is_compiled:
            is_relative = any(use.need.written.startswith(".") for use in self.links.used_by(root))
            return is_relative and root.language == "python"
        is_other_s = self.wanted[source] - {at} or self._index.in_file_name(source.path) not in (None, at)
        is_far = source.home[: len(root.home)] != root.home
        is_foreign = not source.is_header and source.language != root.language
        return bool(is_other_s or is_far or is_foreign)


def _keeps_name(source: Source, expected: ExpectedFiles) -> bool:
    """Java's files are named after their class anyway."""
    is_asked_for = any(need.written for need in expected.met_by(source))
    return is_asked_for and source.language != "java" and source.name != expected.answer_name


def was_replaced(source: Source) -> Message:
    return Message("exams.sheet_caution_replaced", {"name": source.path})


def joined_caution(files: Sequence[Source]) -> Message:
    return Message("exams.sheet_caution_joined", {"names": ", ".join(one.name for one in files[:MOST_NAMED])})
