"""Failures that may not be the student's. Each is a reason for a teacher to look; none changes a score."""

import re

from studyhall.core.messages import Message
from studyhall.exams.grading.code.comparison import CheckedRun, gives_expected, is_ambiguous
from studyhall.exams.grading.code.java_doubts import is_out_of_reach, needs_newer_library
from studyhall.exams.grading.code.likeness import but_for_digits, but_for_prompts
from studyhall.exams.grading.code.statements.building import UNTRIED
from studyhall.exams.grading.code.statements.reach import constants_in
from studyhall.exams.grading.code.statements.seals import NOT_COMPILED, raised_as_expected
from studyhall.exams.grading.drafts import Evidence
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_tests import CodeLanguage, CodeTest
from studyhall.sandbox import Run

_NO_HEADER = re.compile(
    r"fatal error: (\S+): No such file|error: package ([\w.]+) (?:does not exist|is not visible)"
)
_NO_MODULE = re.compile(
    r"(?:^(?:ModuleNotFoundError|ImportError): No module named"
    r"|: Cannot find (?:module|package)) '(\w[\w.-]*)'",
    re.M,
)
_NOT_IN_SANDBOX = re.compile(
    r"^(?:ImportError|FileNotFoundError|_tkinter\.TclError|urllib\.error\.URLError)\b"
    r"|^NameError: name '(?:display|get_ipython)'|^AttributeError: module 'os'"
    r"|\b(?:FileNotFound|NoSuchFile|Headless)Exception|UnsatisfiedLinkError"
    r"|^ReferenceError: (?:confirm|document|window|readline|read_line|print) is not defined"
    r"|^Error: ENOENT|Cannot use import statement outside|(?:require|module) is not defined in ES module",
    re.M,
)
_UNKNOWN_NAME = re.compile(
    r"(?:undefined reference to|implicit declaration of function|unknown type name) [`'‘](\w+)"
    r"|['‘](\w+)['’] (?:was not declared|undeclared|has not been declared|does not name a type)"
)
# Microsoft's runtime marks its own names with `_s` or a leading `_`, apart from those it kept from DOS.
_WINDOWS_NAME = re.compile(
    r"\w+_s|_\w+|errno_t|gets|getche?|putch|kbhit|clrscr|Sleep|u?[il]toa|str(?:rev|lwr|upr|n?set|n?icmp|cmpi)"
)
_WINDOWS_MACROS = {"min", "max"}
"""Its `stdlib.h` has them for C."""
_WINDOWS_HABIT = re.compile(r"%I64\w|\b(?:fflush|rewind)\s*\(\s*stdin\s*\)")
_OPENS_A_FILE = re.compile(
    r'\b(?:freopen\s*\(\s*|ifstream\s+\w+\s*\(\s*)"([^"\n]{1,80})"|\bfopen\s*\(\s*"([^"\n]{1,80})"\s*,\s*"r'
)
# A function that returns nothing does no harm unless it is optimised. On Windows a `long` is an `int`.
_UNPORTABLE = re.compile(
    r"\.cpp:.*\[-Wreturn-type\]|expects argument of type ['‘](?:long )?(?:unsigned )?int( ?\*|)['’], "
    r"but argument \d+ has type ['‘](?:long )?(?:unsigned )?int\1['’]"
)
_JAVA_DESKTOP = re.compile(r"\bJOptionPane\b|\bJFrame\b|\bSystem\.console\(\)")
_JAVA_SHORT_MAIN = re.compile(r"\bvoid\s+main\s*\(\s*\)|\bIO\.(?:print|read)")
_LOOSE_MAIN = re.compile(r"['‘]::main['’] must return")
_NEWER_LANGUAGE = re.compile(
    r"preview feature|not supported in -source|only available (?:with|from) ['‘]?(?:-std|C\+\+)"
    r"|SyntaxError: f-string(?:: unmatched|: expecting '\}'| expression part cannot)"
    r"|Cannot use import statement outside|Unexpected token 'export'"
    r"|await is only valid in async functions and the top"
)
_BAD_TEST = re.compile(
    r"\Atest:[\d:]+ error: (?:\S+ expected|expected ['‘][;)}]['’] (?:at end|before ['‘]\W)"
    r"|illegal |unclosed |missing term)"
    r'|^  File "<test>", line \d+\n(?:    [^\n]*\n){0,2}(?:Syntax|Indentation)Error'
    r"|\Atest:\d+\n[^\n]*\n[ ^]*\n+SyntaxError",
    re.M,
)
_DEFINES_MAIN = re.compile(r"\b(?:int|void) +main *\(")
"""A test's code is statements, so a whole program there is never started."""
_NO_THREAD = re.compile(r"unable to create (?:new )?native thread|can't start new thread")
_LONGEST_PLAIN_LINE = 20
_COMPILER_LIMITS = {"time_limit", "memory_limit", "output_limit"}
_PAUSE = re.compile(r"\bu?sleep(?:_for)?\s*\(|\b(?:while\s*\(\s*(?:1|true)\s*\)|for\s*\(\s*;\s*;\s*\))\s*;")


def doubt_of_build(language: CodeLanguage, source: str, error: str, given: str = "") -> Evidence | None:
    """`given` is the teacher's code."""
    if error in _COMPILER_LIMITS:
        return _for_all("exams.code_compiler_stopped")
    if _is_flattened(source):
        return _for_all("exams.code_one_line")
    if missing := _NO_HEADER.search(error):
        name = missing[1] or missing[2]
        # `System.ot.println` is reported as a missing package too.
        if missing[1] or re.search(rf"\bimport\s+(?:static\s+)?{re.escape(name)}\b", source):
            return _for_all("exams.code_lacks_library", name=name)
    for found in _UNKNOWN_NAME.finditer(error):
        name = found[1] or found[2]
        if _WINDOWS_NAME.fullmatch(name) or (language == "c" and name in _WINDOWS_MACROS):
            return _for_all("exams.code_windows_only", name=name)
    if _LOOSE_MAIN.search(error):
        return _for_all("exams.code_windows_only", name="void main")
    if _NEWER_LANGUAGE.search(error) or (language == "java" and _JAVA_SHORT_MAIN.search(source)):
        return _for_all("exams.code_newer_language")
    if language == "java" and needs_newer_library(f"{source}\n{given}", error):
        return _for_all("exams.code_newer_language")
    return None


def given_code(question: CodeQuestion) -> str:
    return "\n".join(
        [question.setup, *(text for name, text in question.files.items() if name.endswith(".java"))]
    )


def doubt_of_run(
    question: CodeQuestion, test: CodeTest, number: int, source: str, run: Run
) -> Evidence | None:
    """Of a run that failed its test."""
    errors = run.stderr if run.ending == "crashed" else ""
    if errors == UNTRIED or _BAD_TEST.search(errors) or _DEFINES_MAIN.search(test.code):
        return _for_teacher(
            "exams.code_test_untried" if errors == UNTRIED else "exams.code_test_at_fault", number
        )
    if run.report == NOT_COMPILED:
        if question.language == "java" and is_out_of_reach(question.text + question.starter, source, errors):
            return _for_teacher("exams.code_out_of_reach", number)
        if not constants_in(source).isdisjoint(re.findall(r"\w+", test.code)):
            return _for_teacher("exams.code_macro_in_test", number)
        doubt = doubt_of_build(question.language, f"{source}\n\n{test.code}", errors, given_code(question))
        return doubt and doubt.model_copy(update={"teacher_only": test.hidden})
    # A name that is not in the source could be an echo of a hidden input.
    if (missing := _NO_MODULE.search(errors)) and missing[1] in source:
        return _for_all("exams.code_lacks_library", name=missing[1])
    key = _doubt_of_ending(test, source, run, errors) or _doubt_of_result(question, test, source, run)
    return None if key is None else _for_teacher(key, number)


def doubt_of_case(
    language: CodeLanguage, source: str, tests: str, words: str, number: int
) -> Evidence | None:
    """Of a case in the test file `tests`, of which its framework or the compiler said `words`."""
    if missing := _NO_MODULE.search(words):
        is_named = missing[1] in source or missing[1] in tests
        return _for_all("exams.code_lacks_library", name=missing[1]) if is_named else None
    # A test file meets an `ImportError` when the answer lacks a function.
    if _NOT_IN_SANDBOX.search(words.replace("\nImportError", "\n")):
        return _for_teacher("exams.code_lacks_something", number)
    if _NO_THREAD.search(words):
        return _for_teacher("exams.code_many_threads", number)
    if "\nEOFError" in words or "reading from stdin while output is captured" in words:
        return _for_teacher("exams.code_wants_input", number)
    return doubt_of_build(language, f"{source}\n\n{tests}", words) if ": error: " in words else None


def doubt_of_source(language: CodeLanguage, source: str, warnings: str) -> Evidence | None:
    """What may fail any test here, in a program that works on its author's computer."""
    if language == "java":
        if _JAVA_SHORT_MAIN.search(source):
            return _for_all("exams.code_newer_language")
        desktop = _JAVA_DESKTOP.search(source)
        return desktop and _for_all("exams.code_lacks_library", name=desktop[0])
    if language in ("python", "javascript"):  # a comment then swallows the rest, which compiles
        has_comment = ("#" if language == "python" else "//") in source
        return _for_all("exams.code_one_line") if has_comment and _is_flattened(source) else None
    if habit := _WINDOWS_HABIT.search(source):
        return _for_all("exams.code_windows_only", name=habit[0])
    if file := _OPENS_A_FILE.search(source):
        return _for_all("exams.code_lacks_library", name=file[1] or file[2])
    return _for_all("exams.code_other_compiler") if _is_unportable(source, warnings) else None


def _is_flattened(source: str) -> bool:
    """Survey tools and chat boxes drop line breaks."""
    return "\n" not in source.strip() and len(source.strip()) > _LONGEST_PLAIN_LINE


def _is_unportable(source: str, said: str) -> bool:
    """A Chinese character takes two bytes on Windows, and three here."""
    return bool(_UNPORTABLE.search(said)) or ("initializer-string for" in said and not source.isascii())


def text_or_value(number: int) -> Evidence:
    return _for_teacher("exams.code_text_or_value", number)


def waits_for_enter(number: int) -> Evidence:
    return _for_teacher("exams.code_waits_for_enter", number)


def _doubt_of_ending(test: CodeTest, source: str, run: Run, errors: str) -> str | None:
    if _NO_MODULE.search(errors) or _NOT_IN_SANDBOX.search(errors):
        return "exams.code_lacks_something"
    if _NO_THREAD.search(errors):
        return "exams.code_many_threads"
    if (test.call or test.code) and not test.input and "\nEOFError" in errors:
        return "exams.code_wants_input"
    return "exams.code_pauses" if run.ending == "time_limit" and _PAUSE.search(source) else None


def _doubt_of_result(question: CodeQuestion, test: CodeTest, source: str, run: Run) -> str | None:
    if test.raises and run.ending != "finished" and raised_as_expected(test, run):
        return "exams.code_right_then_failed"
    if run.ending == "output_limit" or (test.raises and test.output is None):
        return None
    expected = test.expect or test.output or ""
    if run.ending != "finished" and expected.strip() and gives_expected(question, test, run):
        return "exams.code_right_then_failed"
    if is_ambiguous(test, run):
        return "exams.code_text_or_value"
    if isinstance(run, CheckedRun) and (run.but_for_labels or run.unread):
        return "exams.code_but_for_prompts" if run.but_for_labels else "exams.code_checker_unread"
    if any(but_for_digits(given, expected) for given in (run.values if test.call else [run.stdout])):
        return "exams.code_but_for_digits"
    outputs = [other.output for other in question.tests if other.output is not None]
    if test.call is None and but_for_prompts(
        run.stdout, expected, outputs, f"{test.input}\n{_texts(source)}"
    ):
        return "exams.code_but_for_prompts"
    return None


def _texts(source: str) -> str:
    return "\n".join(re.findall(r""""[^"\n]{1,300}"|'[^'\n]{1,300}'""", source))


def _for_all(key: str, **params: object) -> Evidence:
    """A student who runs the tests is told too, and can still do something about it."""
    return Evidence(outcome="warning", message=Message(key, params))


def _for_teacher(key: str, number: int) -> Evidence:
    return Evidence(outcome="warning", message=Message(key, {"number": number}), teacher_only=True)
