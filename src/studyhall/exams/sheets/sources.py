"""A source file as the answer to a code question."""

import re
from pathlib import PurePosixPath

from studyhall.core.errors import Refused
from studyhall.core.messages import Message
from studyhall.documents import SOURCE_LANGUAGES, decode_text, suffix_of
from studyhall.exams.papers.labels import leading_number
from studyhall.exams.papers.lines import Line
from studyhall.exams.papers.schema import CodeQuestion
from studyhall.exams.sheets.identity import identity_in
from studyhall.exams.sheets.numbers import QuestionIndex
from studyhall.exams.sheets.schema import Answer, Sheet

SOURCE_SUFFIXES = frozenset({".py", ".c", ".cpp", ".cc", ".cxx", ".java"})
_COMMENT = re.compile(r"\s*(?:#(?!include|define)|//|/?\*)")


def read_source(index: QuestionIndex, path: str, data: bytes) -> Sheet:
    """The file is run as it is: an editor does not change code as Word does."""
    code = decode_text(path, data) if data else ""
    language = SOURCE_LANGUAGES[suffix_of(path)]
    questions = {at: q for at, q in enumerate(index.questions) if isinstance(q, CodeQuestion)}
    if not questions:
        raise Refused("exams.sheet_no_code_question", name=path)
    fitting = {at: question for at, question in questions.items() if question.language == language}
    comments = [Line(text) for text in code.split("\n")[:20] if _COMMENT.match(text)]
    identity = identity_in(comments)
    parts = _by_name(index, path, code, fitting or questions) or _by_content(index, code, fitting)
    if parts:
        doubts = () if fitting else (Message("exams.sheet_doubt_language", {"name": path}),)
        answers = {questions[at].id: Answer(text=text, doubts=doubts) for at, text in parts.items()}
    else:
        doubt = Message("exams.sheet_doubt_which", {"name": path})
        answers = {question.id: Answer(doubts=(doubt,)) for question in (fitting or questions).values()}
    return Sheet(
        source=path,
        student_id=identity.student_id,
        name=identity.name,
        answers={name: answer for name, answer in answers.items() if not answer.is_empty},
        unassigned=() if parts else (code,),
    )


def _by_name(
    index: QuestionIndex, path: str, code: str, questions: dict[int, CodeQuestion]
) -> dict[int, str]:
    if len(questions) == 1:
        return dict.fromkeys(questions, code)
    file = PurePosixPath(path)
    for name in (file.stem, file.parent.name):
        ordinal = re.search("第.{1,3}题", name)
        words = [name, *re.split(r"[\s_-]+", name), *re.findall(r"(?<!\d)0?(\d{1,2})(?!\d)", name)]
        places = {index.named(word) for word in words} | {index.headed(ordinal[0]) if ordinal else None}
        if len(named := [at for at in questions if at in places]) == 1:
            return {named[0]: code}
    return {}


def _by_content(index: QuestionIndex, code: str, questions: dict[int, CodeQuestion]) -> dict[int, str]:
    """By comments such as `# Question 7`, or else by the functions that the tests call."""
    parts: dict[int, list[str]] = {}
    shared: list[str] = []
    current = shared
    for text in code.split("\n"):
        number = leading_number(text) if _COMMENT.match(text) and not text[0].isspace() else None
        if number and (at := index.named(number.value)) is not None and at in questions:
            current = parts.setdefault(at, list(shared))
        current.append(text)
    if parts:
        return {at: "\n".join(lines) for at, lines in parts.items()}
    defined = set(re.findall(r"(?m)^(?:def|class) (\w+)", code))
    return {
        at: code
        for at, question in questions.items()
        if any(defined & set(re.findall(r"\w+", test.call or "")) for test in question.tests)
    }
