"""The files that a question asks of a student, and those that it hands out itself."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath

from rapidfuzz import fuzz

from studyhall.documents import suffix_of
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_files import files_in
from studyhall.exams.papers.program_parts import SUFFIX_LANGUAGES, is_written_in
from studyhall.exams.sheets.needs import Need, file_need, needs_of, words_in
from studyhall.exams.sheets.source_file import Source

_TEST_LIBRARY = re.compile(r"\b(?:unittest|pytest|junit|testng)\b|^(?:def test|(?:describe|test|it)\()", re.M)
_COPY_RATIO = 85
_LONGEST_COMPARED = 20_000


def uses_test_library(source: Source) -> bool:
    return bool(_TEST_LIBRARY.search(source.bare)) or "node:test" in source.code


class ExpectedFiles:
    def __init__(self, question: CodeQuestion) -> None:
        self._language = language = question.language
        named = [name for name in (*files_in(question.starter), question.answer_file) if name]
        types = Source("", question.starter, language).defines if language == "java" else ()
        # A file that the starter hands out too is the student's to change.
        own = {*(PurePosixPath(name).name for name in named), *(f"{name}.java" for name in types)}
        self._support = [source for source in self._sources(question.files) if source.name not in own]
        self._suites = self._sources(question.test_files)
        handed_out = [*self._support, *self._suites]
        written = [question.setup, "\n".join(test.code for test in question.tests)]
        beside = [Source("", code, language) for code in written]
        needs = [file_need(name) for name in named if is_written_in(name, language)]
        self.first = needs[0] if needs else None
        """The file that starts, if the question names it."""
        needs += [need for source in (*handed_out, *beside) for need in needs_of(source)]
        if language == "javascript":  # a test's statements see the program's functions
            needs += [Need(f"function {word}") for source in beside for word in sorted(words_in(source))]
        given = [*handed_out, beside[0]]
        self.needs = [need for need in dict.fromkeys(needs) if not any(map(need.is_met_by, given))]
        self._by_key: dict[str, list[Need]] = defaultdict(list)
        for need in self.needs:
            self._by_key[need.key].append(need)
        self._order = {need: at for at, need in enumerate(self.needs)}
        is_started = any(source.has_main for source in (*self._support, beside[0]))
        self.needs_start = not is_started and any(not (test.code or test.call) for test in question.tests)
        """Whether some test runs the student's own `main`."""
        self.answer_name = question.answer_name

    def _sources(self, files: dict[str, str]) -> list[Source]:
        return [
            Source(name, code, SUFFIX_LANGUAGES[suffix_of(name)])
            for name, code in files.items()
            if is_written_in(name, self._language)
        ]

    def met_by(self, source: Source) -> list[Need]:
        if not is_written_in(source.path, self._language):
            return []
        needs = (need for key in source.keys for need in self._by_key.get(key, ()) if need.is_met_by(source))
        return sorted(needs, key=self._order.__getitem__)

    def replaces(self, source: Source) -> bool:
        """Whether the teacher's file of that name is run in its place."""
        return any(self._namesakes(source, [*self._support, *self._suites]))

    def is_copy(self, source: Source) -> bool:
        """Students switch the tests on and add their own, so those need not be alike."""
        if any(self._namesakes(source, self._suites)) and uses_test_library(source):
            return True
        return any(
            fuzz.ratio(_plain(source)[:_LONGEST_COMPARED], _plain(given)[:_LONGEST_COMPARED]) >= _COPY_RATIO
            for given in self._namesakes(source, [*self._support, *self._suites])
        )

    def is_changed(self, source: Source) -> bool:
        """Whether it is a support file with other code than the teacher's, which may be the answer's."""
        codes = [_plain(given) for given in self._namesakes(source, self._support)]
        return bool(codes) and _plain(source) not in codes

    @staticmethod
    def _namesakes(source: Source, given: list[Source]) -> Iterator[Source]:
        for one in given:
            # Each package has an `__init__.py` of its own.
            folders = {PurePosixPath(file.path).parent.name for file in (one, source)}
            is_apart = one.package != source.package or (source.stem == "__init__" and len(folders) > 1)
            yield from [one] if one.name.lower() == source.name.lower() and not is_apart else []


def _plain(source: Source) -> str:
    return " ".join(source.code.split())
