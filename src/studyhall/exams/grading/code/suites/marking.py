"""What is said of a case that failed, and whether that may not be the student's fault."""

import re
from functools import partial

from studyhall.core.messages import Message
from studyhall.exams.grading.code.doubts import doubt_of_case
from studyhall.exams.grading.code.suites.results import UNTRIED, SuiteResult
from studyhall.exams.grading.code.transcripts import SHOWN_CHARACTERS, FailedTest
from studyhall.exams.grading.drafts import Evidence
from studyhall.exams.kinds.code import CodeQuestion

_SKIPS = re.compile(r"\bskipTest\b|\bSkipTest\b|\b(?:importor)?skip\(|\bxfail\(|\bassum(?:e[A-Z]|ingThat)")
_BY_CONDITION = re.compile(r"@(?:En|Dis)abled(?:If|On|For|In)")
_UNDEFINED = re.compile(r'File "([^"\n]+)", line \d+, in [^\n]*\n(?:    [^\n]*\n){0,2}NameError')
_TESTS_OWN_FAULT = re.compile(
    r"\Afixture '\w+' not found|async def functions are not natively supported"
    r"|error: (?:\S+ expected|illegal |unclosed |reached end of file|class \w+ is public)"
    r"|location: (?:class|interface) (?:\w+Assert|Assert(?:ions)?\b|Assumptions|package org\.)"
    r"|InvalidTestClassError|ParameterResolutionException|\bJUnitException|PreconditionViolationException"
    r"|NoClassDefFoundError: (?:org|net)/"
)
_AT_TOP_LEVEL = re.compile(r'File "([^"\n]+)", line \d+, in <module>\n(?:    ([^\n]*))?')
_DEFINES = re.compile(r"^(?:async +)?(?:def|class) ", re.M)
_NO_TRIAL = re.compile(r"(?:def|class|import|from|raise)\b|@")


def doubt_of_trial(question: CodeQuestion, answer: str, words: str) -> Evidence | None:
    """Of a traceback that passes through a line which the answer runs as it is imported."""
    frames = _AT_TOP_LEVEL.findall(words)
    if not frames or not _DEFINES.search(answer):
        return None
    file, line = frames[-1]
    if file in question.test_files or file in question.files or _NO_TRIAL.match(line):
        return None
    return Evidence(outcome="warning", message=Message("exams.code_trial_fails"), teacher_only=True)


def failed_test(result: SuiteResult, number: int) -> FailedTest:
    assert result.failure
    return FailedTest(number, result.hidden, result.failure.fault, partial(_transcript, result))


def doubt_of_result(question: CodeQuestion, result: SuiteResult, number: int, answer: str) -> Evidence | None:
    assert result.failure
    fault, words, text = result.failure.fault, result.failure.words, question.test_files[result.case.file]
    undefined = _UNDEFINED.search(words)
    if result.fails_solution:
        key = "exams.suite_fails_solution"
    elif fault == UNTRIED:
        key = "exams.suite_untried"
    elif (fault == "case_skipped" and _SKIPS.search(text)) or (
        fault == "case_not_run" and _BY_CONDITION.search(text)
    ):
        key = "exams.suite_skipped"
    elif _TESTS_OWN_FAULT.search(words) or (
        undefined and undefined[1] in question.test_files and "import *" not in text
    ):
        key = "exams.code_test_at_fault"
    else:
        doubt = doubt_of_case(question.language, answer, text, words, number)
        doubt = doubt or doubt_of_trial(question, answer, words)
        return doubt and doubt.model_copy(update={"teacher_only": doubt.teacher_only or result.hidden})
    return Evidence(outcome="warning", message=Message(key, {"number": number}), teacher_only=True)


def _transcript(result: SuiteResult) -> dict[str, str]:
    case, words = result.case, result.failure.words.strip("\n") if result.failure else ""
    name = f"{case.file}: {case.function}" + (f" [{case.row}]" if case.row else "")
    if words.startswith('  File "') and len(words) > SHOWN_CHARACTERS:  # the message follows the frames
        words = words[words.rindex('  File "') :]
    return {"case": name, "error": words}
