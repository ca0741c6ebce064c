"""A program, run against tests."""

import re
import shlex
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StringConstraints, TypeAdapter, ValidationError, model_validator

from studyhall.core.language import Language
from studyhall.core.messages import translate
from studyhall.exams.grading.drafts import DraftMark
from studyhall.exams.kinds import Kind, Track
from studyhall.exams.kinds.common.parts import AnswerFound, EditorForm, Engines, ShownFields, Writing, Written
from studyhall.exams.kinds.common.question import Question
from studyhall.exams.papers.answer_names import wanted_files
from studyhall.exams.papers.checker import Checker, respell_checker
from studyhall.exams.papers.lines import text_lines, text_of
from studyhall.exams.papers.program_files import MOST_FILES, FileName, is_file_name, joined_files
from studyhall.exams.papers.program_tests import (
    DIALECT_ALIASES,
    LANGUAGE_ALIASES,
    CodeLanguage,
    CodeTest,
    Comparison,
    SqlDialect,
    respell_test,
)
from studyhall.exams.papers.respelling import aliases, answer_as, as_amount, as_name, converted, each
from studyhall.exams.papers.shown_code import shown_files, shown_tests
from studyhall.exams.papers.suite_files import check_test_files
from studyhall.exams.papers.values import Text, fault
from studyhall.exams.sheets.code import read_code
from studyhall.exams.sheets.schema import Answer

MOST_TESTS = 2000
_TRUTH = TypeAdapter(bool)
_NAME = re.compile(r"\.?\w+(?:(?:\.|::| )\w+)*(?:\(\))?", re.ASCII)


class CodeQuestion(Question):
    type: Literal["code"] = "code"
    language: CodeLanguage
    tests: tuple[CodeTest, ...] = Field(default=(), max_length=MOST_TESTS)
    test_files: dict[FileName, str] = Field(default_factory=dict, max_length=MOST_FILES)
    """For pytest, unittest or JUnit. Each of their cases is scored."""
    visible_test_files: tuple[FileName, ...] = ()
    """Those that students may read and run."""
    files: dict[FileName, str] = Field(default_factory=dict, max_length=MOST_FILES)
    """What else the program needs. It can read them, so they are no secret."""
    answer_file: FileName | None = None
    """The name of an answer that is one file. Unset, the one that the tests ask for."""
    reads: FileName | None = None
    writes: FileName | None = None
    """Files that take the place of standard input and output."""
    dialect: SqlDialect = "sqlite"
    setup: str = ""
    """Code put before the student's. In SQL it makes and fills the tables."""
    starter: str = ""
    """What the student's code box holds at first."""
    solution: str = ""
    partial_credit: bool = True
    """The score is the weighted share of tests passed; if false, every test must pass."""
    compare: Comparison = "lines"
    tolerance: float | None = Field(default=None, ge=0, le=1e9)
    """By how much a printed number may be off, absolutely or relatively."""
    ignore_case: bool = False
    checker: Checker | None = None
    forbidden: tuple[Annotated[Text, StringConstraints(max_length=80)], ...] = Field((), max_length=100)
    """Functions, modules or keywords that an answer may not use."""
    compiler_flags: tuple[Text, ...] = ()
    time_limit: float | None = Field(default=None, gt=0, le=60)
    """Seconds for each test; unset, the language's default."""
    memory_limit: int | None = Field(default=None, ge=16, le=4096)
    """Megabytes for each test; unset, the language's default."""
    hints: bool = False
    """Students may ask for hints while they sit. After publishing they always may."""

    @model_validator(mode="before")
    @classmethod
    def _exact_is_a_comparison(cls, data: Any) -> Any:
        """`exact: true` is short for `compare: exact`."""
        if not isinstance(data, dict) or "exact" not in data:
            return data
        others = {name: value for name, value in data.items() if name != "exact"}
        try:
            return {"compare": "exact"} | others if _TRUTH.validate_python(data["exact"]) else others
        except ValidationError:
            raise fault("truth", field="exact", value=str(data["exact"])[:40]) from None

    @model_validator(mode="after")
    def _tests_fit(self) -> Self:
        for number, test in enumerate(self.tests, 1):
            if name := test.misfit(self.language, has_checker=self.checker is not None):
                raise fault(name, field=f"tests {number}")
        if self.tests and not self.test_files and not any(test.weight for test in self.tests):
            raise fault("range", field="tests 1 weight", value="0")
        return self

    @model_validator(mode="after")
    def _test_files_fit(self) -> Self:
        if self.test_files and self.language == "python" and self.setup.strip():
            raise fault("test_files_setup")
        check_test_files(
            self.language, self.test_files, self.visible_test_files, [*self.files, self.answer_file]
        )
        return self

    @model_validator(mode="after")
    def _forbids_names(self) -> Self:
        for name in self.forbidden:
            if not _NAME.fullmatch(name):
                raise fault("not_a_name", word=name)
        return self

    @property
    def has_key(self) -> bool:
        return bool(self.solution.strip() if self.language == "sql" else self.tests or self.test_files)

    @property
    def answer_name(self) -> str | None:
        """Of an answer that is one text, if the question has a wish. A Java file is named after its class."""
        if self.answer_file or self.language in ("java", "sql"):
            return self.answer_file
        drivers = {name: text for name, text in self.files.items() if name.startswith("main.")}
        if not (self.test_files or drivers):
            return None
        wanted = wanted_files(self.language, self.test_files | drivers, self.files)
        return next((name for name in wanted if is_file_name(name)), None)

    @property
    def all_tests(self) -> tuple[CodeTest, ...]:
        """With no `tests`, an SQL question is tested on the data of its `setup`."""
        return self.tests or ((CodeTest(),) if self.language == "sql" and self.has_key else ())

    @property
    def can_be_tried(self) -> bool:
        return self.has_key and bool(self.visible_tests or self.visible_test_files)

    @property
    def visible_tests(self) -> tuple[CodeTest, ...]:
        return tuple(test for test in self.all_tests if not test.hidden)

    @property
    def given(self) -> tuple[str, str]:
        """The code that the paper shows, which is no answer."""
        return self.starter, text_of(line for line in text_lines(self.text) if line.fence is not None)


def code_questions(questions: Sequence[Question]) -> dict[int, CodeQuestion]:
    """By position, for what serves programs alone: source files, notebooks and test runs."""
    return {at: question for at, question in enumerate(questions) if isinstance(question, CodeQuestion)}


class CodeKind(Kind[CodeQuestion]):
    model = CodeQuestion
    names = ("coding", "program", "programming", "sql", "编程", "编程题", "代码题")
    field_aliases = aliases(
        tests="test_cases 测试",
        language="lang 语言",
        compiler_flags="flags cflags",
        forbidden="banned forbid forbidden_names 禁用 禁止使用",
        partial_credit="partial",
    )
    paper_wide = (
        "language",
        "dialect",
        "exact",
        "compare",
        "tolerance",
        "ignore_case",
        "forbidden",
        "compiler_flags",
        "time_limit",
        "memory_limit",
        "hints",
    )
    key_fields = frozenset({"tests", "test_files", "checker", "setup", "solution"})
    unmarked_fields = frozenset({"hints"})
    editor = EditorForm({"language": "python"}, script="code.js", model_answer="solution")
    writing = Writing(("code",), is_program=True, room=3)
    track: Track = "code"
    findings_are_facts = True

    def implied(self, name: str) -> dict[str, Any]:
        return {"language": "sql"} if name == "sql" else {}

    def unmarked(self, question: CodeQuestion) -> frozenset[str]:
        """In SQL the solution gives the right result. Elsewhere it may settle what tests leave open."""
        has_code = question.test_files or question.checker or any(test.is_code for test in question.tests)
        is_key = question.language == "sql" or has_code
        return self.unmarked_fields | (set() if is_key else {"solution"})

    def respell(self, fields: dict[str, Any]) -> dict[str, Any]:
        if dialect := DIALECT_ALIASES.get(as_name(fields.get("language", ""))):
            fields = {"dialect": dialect} | fields | {"language": "sql"}
        return converted(
            answer_as("solution", fields),
            language=lambda language: LANGUAGE_ALIASES.get(as_name(language), language),
            dialect=lambda dialect: DIALECT_ALIASES.get(as_name(dialect), dialect),
            tests=each(respell_test),
            checker=respell_checker,
            visible_test_files=lambda names: [names] if isinstance(names, str) else names,
            starter=_as_one_text,
            solution=_as_one_text,
            forbidden=lambda names: re.findall(r"[^\s,，、;；]+", names) if isinstance(names, str) else names,
            compiler_flags=_flags,
            time_limit=as_amount,
            memory_limit=as_amount,
        )

    def for_student(self, question: CodeQuestion) -> ShownFields:
        tests = shown_tests(visible := question.visible_tests)
        suites = {
            name: text for name, text in question.test_files.items() if name in question.visible_test_files
        }
        return {
            "language": question.language,
            "dialect": question.dialect if question.language == "sql" else None,
            "starter": question.starter,
            "forbidden": question.forbidden,
            "visible_tests": tests,
            "more_visible_tests": len(visible) - len(tests),
            "files": shown_files(question.files),
            "visible_test_files": shown_files(suites),
            "answer_file": question.answer_name,
            "reads": question.reads,
            "writes": question.writes,
            "can_be_tried": question.can_be_tried,
            "hints": question.hints and question.can_be_tried,
        }

    def notices(self, question: CodeQuestion, language: Language) -> list[str]:
        names = ", ".join(question.forbidden)
        return [translate("exams.sit_forbidden", language, names=names)] if names else []

    def starter(self, question: CodeQuestion) -> str:
        return question.starter

    def inserted(self, question: CodeQuestion, bracketed: Sequence[str], gaps: Sequence[str]) -> list[str]:
        return []

    def read(self, question: CodeQuestion, written: Written) -> AnswerFound:
        return AnswerFound(
            read_code(written.lines, question.language, question.given, from_word=written.from_word)
        )

    def read_cell(self, question: CodeQuestion, text: str) -> Answer:
        return read_code(text_lines(text), question.language, question.given, from_word=False)

    async def draft(
        self, question: CodeQuestion, texts: Mapping[str, str], marks: Mapping[str, Decimal], engines: Engines
    ) -> dict[str, DraftMark]:
        return await engines.code.draft_all(question, texts, engines.caller)


def _as_one_text(value: Any) -> Any:
    is_files = isinstance(value, dict) and all(isinstance(part, str) for part in (*value, *value.values()))
    return joined_files(value) if is_files else value


def _flags(value: Any) -> Any:
    try:
        return shlex.split(value) if isinstance(value, str) else value
    except ValueError:
        return value
