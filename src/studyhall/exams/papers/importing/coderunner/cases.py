"""Which of a question's cases count, and which students see."""

from typing import Any

from studyhall.exams.papers.importing.coderunner.exported import Element, ExportedQuestion, part_of
from studyhall.exams.papers.importing.found import Note
from studyhall.exams.papers.importing.weighted import digits, number_in

_SELECTED_PRECHECK, _PRECHECK_ONLY = "3", "1"


def marked_cases(question: ExportedQuestion, notes: list[Note]) -> list[Element]:
    cases = []
    for case in question.element.iterfind("testcases/testcase"):
        parts = [part for name in ("testcode", "stdin", "expected") if (part := part_of(case, name))]
        is_trial = (
            question.setting("precheck") == _SELECTED_PRECHECK and case.get("testtype") == _PRECHECK_ONLY
        )
        if is_trial or number_in(case.get("mark")) == 0:
            notes.append(Note("unmarked_test", "\n".join(parts)))
        elif "".join(parts).strip() or part_of(case, "extra").strip():
            cases.append(case)
            if _is_example(question, case) and part_of(case, "display").strip() == "HIDE":
                notes.append(Note("hidden_example", "\n".join(parts)))
    return cases


def _is_example(question: ExportedQuestion, case: Element) -> bool:
    """Only examples are shown with the question, and only in the columns of the table of results."""
    columns = question.setting("resultcolumns")
    withheld = columns and any(part_of(case, name) and name not in columns for name in ("testcode", "stdin"))
    return case.get("useasexample") == "1" and not withheld and (not columns or "expected" in columns)


def marking_of(question: ExportedQuestion, case: Element, code: str = "") -> dict[str, Any]:
    """A case's extra data is never shown, so a test whose `code` holds it is hidden."""
    mark, extra = number_in(case.get("mark")), part_of(case, "extra").strip()
    is_shown = _is_example(question, case) and not (extra and extra in code)
    return {"hidden": not is_shown, "weight": digits(mark) if mark else 1}


def examples_as_text(question: ExportedQuestion, cases: list[Element]) -> str:
    """What Moodle showed beside the question, where it has no other place."""
    blocks = []
    for case in cases:
        if _is_example(question, case):
            *given, expected = (part_of(case, name).strip("\n") for name in ("testcode", "stdin", "expected"))
            blocks.append("\n".join([*filter(None, given), "→", expected]).rstrip())
    return "".join(f"\n```\n{block}\n```" for block in blocks)
