"""An answer and its question as what the sandbox takes."""

from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_files import file_bytes, files_in
from studyhall.exams.papers.program_tests import CodeTest
from studyhall.sandbox import Case, Limits, Program


def program_of(question: CodeQuestion, answer: str, flags: tuple[str, ...] = ()) -> Program:
    """The first of the answer's files is the one that starts. The teacher's files win over the student's."""
    assert question.language != "sql"
    own = files_in(answer)
    name = next(iter(own), question.answer_file)
    source = own.pop(name) if own and name else answer
    files = {path: text.encode(errors="replace") for path, text in own.items()}
    files |= {path: file_bytes(content) for path, content in question.files.items()}
    all_flags = (*flags, *question.compiler_flags)
    return Program(question.language, source, question.setup, all_flags, name=name, files=files)


def case_of(question: CodeQuestion, test: CodeTest) -> Case:
    files = {question.reads: test.input.encode(errors="replace")} if question.reads else {}
    return Case(test.input, test.call, test.code, files=files, collects=question.writes)


def limits_of(question: CodeQuestion) -> Limits:
    longest = max((len(test.output or "") for test in question.tests), default=0)
    return Limits(question.time_limit, question.memory_limit, max(Limits.output_bytes, 4 * longest))
