"""What a code question hands to everyone."""

from studyhall.documents import SOURCE_LANGUAGES, suffix_of
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.similarity.task import SetTask

_TESTS_READ, _READ_OF_EACH = 50, 2000


def task_of(question: CodeQuestion, more_code: tuple[str, ...] = ()) -> SetTask:
    """Its solution is left out: if that got out, the answers that follow it should show."""
    files = [text for name, text in question.files.items() if suffix_of(name) in SOURCE_LANGUAGES]
    shown_tests = [question.test_files.get(name, "") for name in question.visible_test_files]
    tests = [
        (part or "")[:_READ_OF_EACH]
        for test in question.tests[:_TESTS_READ]
        for part in (test.code, test.call, test.expect, test.output)
    ]
    code = (*question.given, question.setup, *files, *shown_tests, *more_code)
    wording = "\n".join((question.text, *tests, *question.test_files.values()))
    return SetTask(question.language, tuple(filter(str.strip, code)), wording)
