"""The languages that programs may be set in, and the tests that they are run against."""

import re
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import Field

from studyhall.exams.papers.data_references import WithLongData
from studyhall.exams.papers.respelling import aliases, as_text, converted, renamed
from studyhall.exams.papers.values import Points

CodeLanguage = Literal["python", "c", "cpp", "java", "javascript", "sql"]
SqlDialect = Literal["sqlite", "mysql", "postgresql"]
Comparison = Literal["lines", "tokens", "exact"]
LANGUAGE_ALIASES = aliases(
    python="python py python3 python_3",
    c="c",
    cpp="cpp c++ cxx",
    java="java",
    javascript="javascript js node nodejs node.js",
    sql="sql",
)
DIALECT_ALIASES = aliases(
    sqlite="sqlite sqlite3", mysql="mysql mariadb", postgresql="postgresql postgres pg pgsql"
)
LANGUAGE_NAMES: dict[CodeLanguage, str] = {
    "python": "Python", "c": "C", "cpp": "C++", "java": "Java", "javascript": "JavaScript", "sql": "SQL",
}  # fmt: skip
_TEST_FIELDS = aliases(
    input="stdin in 输入", output="stdout out expected_output 输出", expect="expected", raises="throws 异常"
)
_EXCEPTION = re.compile(r"\s*([\w$]+(?:(?:\.|::)[\w$]+)*)\s*(?::(.{0,1000}))?", re.S)


def sqlglot_name(dialect: str) -> str:
    return "postgres" if dialect == "postgresql" else dialect


class CodeTest(WithLongData):
    """Has `output`, or `raises`, or for Python an expression `call` and its value `expect`.

    In SQL it has none of them: what the solution gives is right.
    """

    input: str = ""
    code: str = ""
    """Statements that run after the student's program. What they print is part of `output`."""
    output: str | None = None
    call: str | None = None
    expect: str | None = None
    raises: str | None = None
    """The exception with which `code` or `call` must end: its class, and perhaps a colon and its message."""
    setup: str = ""
    """In SQL, statements that run after the question's `setup`."""
    hidden: bool = False
    weight: Annotated[Points, Field(ge=0)] = Decimal(1)
    group: str = ""
    """Tests of one group earn their weights only if they all pass."""

    @property
    def is_code(self) -> bool:
        return bool(self.code.strip() or self.call)

    @property
    def exception(self) -> tuple[str, str | None] | None:
        """The class and the message in `raises`."""
        found = _EXCEPTION.fullmatch(self.raises or "")
        return (found[1], (found[2] or "").strip() or None) if found else None

    def misfit(self, language: CodeLanguage, *, has_checker: bool = False) -> str | None:
        """The name of the fault, if it is no test for that language."""
        wanted = (self.output, self.call, self.expect, self.raises)
        if language == "sql":
            return "sql_test_form" if self.input or any(part is not None for part in wanted) else None
        if self.setup:
            return "setup_needs_sql"
        if self.call is None:
            is_judged = self.output is not None or has_checker
            fits = self.expect is None and (is_judged if self.raises is None else self.is_code)
        else:
            fits = not self.code and self.output is None and (self.expect is None) != (self.raises is None)
        if not fits:
            return "test_form"
        if self.raises is not None and (language == "c" or self.exception is None):
            return "raises_in_c" if language == "c" else "raises_form"
        return "call_needs_python" if self.call is not None and language != "python" else None


def respell_test(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    test = converted(
        renamed(value, _TEST_FIELDS),
        input=as_text,
        code=as_text,
        output=as_text,
        call=as_text,
        expect=as_text,
        group=as_text,
    )
    if "call" not in test and "expect" in test and "output" not in test:
        test["output"] = test.pop("expect")
    return test
