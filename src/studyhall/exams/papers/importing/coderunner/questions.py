"""A CodeRunner question as a paper's."""

import json
import re
from typing import Any

from studyhall.exams.papers.importing.coderunner.cases import examples_as_text, marked_cases, marking_of
from studyhall.exams.papers.importing.coderunner.databases import statements_of, without_commands
from studyhall.exams.papers.importing.coderunner.exported import Element, ExportedQuestion, part_of
from studyhall.exams.papers.importing.coderunner.graders import CHECKERS, is_shared_pattern
from studyhall.exams.papers.importing.coderunner.python_names import borrowed_names
from studyhall.exams.papers.importing.coderunner.templates import BUILT_IN, harness_of
from studyhall.exams.papers.importing.found import FoundQuestion, Note
from studyhall.exams.papers.importing.programs import language_in
from studyhall.exams.papers.importing.weighted import number_in
from studyhall.exams.papers.program_files import MOST_FILES, as_binary, is_file_name
from studyhall.exams.papers.program_tests import DIALECT_ALIASES, LANGUAGE_ALIASES, CodeLanguage

_LIMITS = {"cputimelimitsecs": ("time_limit", 1, 60), "memlimitmb": ("memory_limit", 16, 4096)}
_DATABASES = (".db", ".sqlite", ".sqlite3")


def set_code_runner(found: FoundQuestion, question: ExportedQuestion, chosen: CodeLanguage | None) -> None:
    """`chosen` is the language for a question that leaves it to the student."""
    solution, starter = map(question.program, ("answer", "answerpreload"))
    found.notes += question.notes
    cases = marked_cases(question, found.notes)
    language = _language_of(question, solution, chosen)
    if language is None:
        found.notes.append(Note("other_language", question.kind))
        found.fields |= {"type": "short", "reference": solution}
        found.fields["text"] += (starter and f"\n```\n{starter}\n```") + examples_as_text(question, cases)
        return
    if _offered(question):
        found.notes.append(Note("one_language", language))
        if language_in(solution) not in {None, language}:
            found.notes.append(Note("left_out", solution))
            solution = ""
    found.fields |= {"type": "code", "language": language, "solution": solution, "starter": starter}
    found.fields["partial_credit"] = question.setting("allornothing") == "0"
    _set_limits(found, question)
    files = question.files()
    obstacles = _obstacles(question, cases, files)
    usable = {name: data for name, data in files.items() if data is not None}
    if not obstacles and language == "sql":
        obstacles = _set_sql_tests(found, question, cases, usable)
    elif not obstacles:
        _set_tests(found, question, cases, usable)
    if obstacles:
        found.notes.append(Note("tests_left_out", ", ".join(obstacles)))
        found.fields["text"] += examples_as_text(question, cases)
    if obstacles and language == "sql" and solution:  # its solution would be a key
        found.fields["explanation"] = (
            f"```sql\n{found.fields.pop('solution')}\n```\n{found.fields['explanation']}"
        )


def _offered(question: ExportedQuestion) -> list[str]:
    """The languages among which the student chooses, with the default first."""
    names = question.setting("acelang").lower().replace(" ", "").split(",")
    if len(names) < 2:
        names = ["c", "cpp", "java", "python3", "javascript"] if question.kind == "multilanguage" else []
    names.sort(key=lambda name: not name.endswith("*"))
    return [
        LANGUAGE_ALIASES[name] for name in (name.rstrip("*") for name in names) if name in LANGUAGE_ALIASES
    ]


def _language_of(question: ExportedQuestion, solution: str, chosen: CodeLanguage | None) -> str | None:
    """A type's `language` is that of its template, which is often Python whatever the student writes."""
    if offered := _offered(question):
        return next(name for name in (chosen, language_in(solution), offered[0]) if name in offered)
    if editor := question.setting("acelang").lower():
        return "sql" if editor in DIALECT_ALIASES else LANGUAGE_ALIASES.get(editor)
    words = [question.kind.lower(), *re.split(r"[_\s-]", question.kind.lower())[:1]]
    is_own_type = question.kind not in BUILT_IN and not re.search("graph|python2", question.kind)
    words += re.split(r"[_\s-]", question.kind.lower()) if is_own_type and "via" not in question.kind else []
    if question.template and "subprocess" not in question.template and is_own_type:
        words.append(question.setting("language").lower())
    return next(filter(None, map(LANGUAGE_ALIASES.get, words)), None)


def _obstacles(question: ExportedQuestion, cases: list[Element], files: dict[str, bytes | None]) -> list[str]:
    """What gives the tests another meaning than they could have here."""
    grader, editor = question.setting("grader"), question.setting("uiplugin")
    patterns = [part_of(case, "expected").rstrip() for case in cases if grader == "RegexGrader"]
    obstacles = {
        "__student_answer__": any("__student_answer__" in part_of(case, "testcode") for case in cases),
        grader: grader not in CHECKERS or not all(map(is_shared_pattern, patterns)),
        f"uiplugin: {editor}": editor.lower() not in {"", "ace", "none", "scratchpad"},
        "uiplugin": question.has_form_answer and not editor,
        "twigall": question.is_unfilled,
        "attachments": question.setting("attachmentsrequired") not in {"", "0"},
    }
    for count, (name, data) in enumerate(files.items()):
        obstacles[name or "file"] = data is None or not is_file_name(name) or count >= MOST_FILES
    return [cause for cause, applies in obstacles.items() if applies]


def _set_tests(
    found: FoundQuestion, question: ExportedQuestion, cases: list[Element], files: dict[str, bytes]
) -> None:
    fields = found.fields
    harness = harness_of(question, fields["language"], cases)
    fields["setup"], fields["files"] = harness.setup, {name: _content(data) for name, data in files.items()}
    fields["tests"] = [
        {"input": part_of(case, "stdin"), "code": code, "output": part_of(case, "expected")}
        | marking_of(question, case, code)
        for case, code in zip(cases, harness.codes, strict=True)
    ]
    if checker := CHECKERS[question.setting("grader")]:
        fields["checker"] = {"source": checker}
    if harness.is_guess:
        found.notes.append(
            Note("own_template", f"{question.kind} {question.setting('templateparams')}".strip())
        )
    if files:
        found.notes.append(Note("support_files", ", ".join(files)))
    if sources := [name for name in files if name.endswith((".c", ".cc", ".cpp", ".cxx"))]:
        found.notes.append(Note("support_source", ", ".join(sources)))
    if _has_options(question.setting("sandboxparams")):
        found.notes.append(Note("compiler_options", question.setting("sandboxparams")))
    if fields["language"] == "python":
        given = f"{harness.setup}\n{fields['solution']}"
        if names := borrowed_names(harness.codes, given):
            found.notes.append(Note("chained_tests", ", ".join(names)))


def _has_options(parameters: str) -> bool:
    """For the compiler or the interpreter. The sandbox links the mathematics library anyway."""
    try:
        options = [
            one for name, own in json.loads(parameters).items() if name.endswith("args") for one in own
        ]
    except (ValueError, AttributeError, TypeError, RecursionError):
        return "args" in parameters
    return any(option != "-lm" for option in options)


def _content(data: bytes) -> str:
    try:
        return as_binary(data) if b"\0" in data else data.decode()
    except UnicodeDecodeError:
        return as_binary(data)


def _set_sql_tests(
    found: FoundQuestion, question: ExportedQuestion, cases: list[Element], files: dict[str, bytes]
) -> list[str]:
    """Gives what stands in the way. A case's extra data runs before the answer, and its test code after."""
    databases = [name for name in files if name.endswith(_DATABASES)]
    if len(databases) != 1 or (setup := statements_of(files[databases[0]])) is None:
        return databases or [".db"]
    found.fields["setup"] = setup
    solution, commands = without_commands(found.fields["solution"])
    tests: list[dict[str, Any]] = []
    for case in cases:
        (before, first), (after, second) = (
            without_commands(part_of(case, name)) for name in ("extra", "testcode")
        )
        commands += [*first, *second]
        code = after if re.sub(r"--.*", "", after).strip() else ""  # a comment is a caption
        tests.append({"setup": before, "code": code} | marking_of(question, case))
    found.fields |= {"solution": solution, "tests": tests}
    if not solution:
        found.notes.append(Note("sql_no_solution"))
        found.fields["text"] += examples_as_text(question, cases)
    if commands:
        found.notes.append(Note("sql_commands", "\n".join(dict.fromkeys(commands))))
    if question.template or question.kind != "sql" or question.setting("grader") == "RegexGrader":
        found.notes.append(Note("own_template", question.kind))
    return []


def _set_limits(found: FoundQuestion, question: ExportedQuestion) -> None:
    for name, (field, least, most) in _LIMITS.items():
        if (limit := number_in(question.setting(name))) is not None:
            found.fields[field] = max(least, min(int(limit) or most, most))  # 0 is no limit
            if found.fields[field] != limit:
                found.notes.append(Note("limit", f"{name}: {limit} → {found.fields[field]}"))
