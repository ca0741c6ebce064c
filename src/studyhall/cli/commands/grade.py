"""`studyhall grade`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from studyhall.cli.console import JsonOption, Refusals, complain, emit, language, open_services, say

if TYPE_CHECKING:
    from studyhall.exams.grading.standalone import GradedSheet
    from studyhall.exams.papers.schema import Paper
    from studyhall.exams.sheets.schema import Sheet, TeacherMarks

app = typer.Typer()


@app.command()
def grade(
    paper_file: Annotated[Path, typer.Argument(metavar="PAPER", help="The paper, in YAML.")],
    paths: Annotated[
        list[Path], typer.Argument(metavar="SHEET...", help="Sheets, tables, source files, folders or zips.")
    ],
    marks_file: Annotated[
        Path | None, typer.Option("--marks", help="Your own marks: a table student_id, question, score.")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="A .xlsx or .csv to write.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Draft marks for answer sheets. Needs no course."""
    import asyncio

    from studyhall.cli.sheet_arguments import read_sheet_arguments
    from studyhall.exams.grading.code.grading import shows_fault
    from studyhall.exams.grading.standalone import grade_sheets
    from studyhall.exams.papers.loading import load_paper
    from studyhall.exams.sheets.marks import read_marks

    if output and output.suffix.lower() not in (".xlsx", ".csv"):
        raise typer.BadParameter(say("exams.grade_output_kind"))
    if output and output.resolve() in {path.resolve() for path in [*paths, marks_file or paper_file]}:
        raise typer.BadParameter(say("exams.grade_output_is_input", name=output.name))
    refusals = Refusals()
    paper = load_paper(paper_file.name, paper_file.read_bytes(), paper_file.parent)
    marks = read_marks(paper, marks_file.name, marks_file.read_bytes()) if marks_file else {}
    sheets = read_sheet_arguments(paper, paths, refusals)
    _check_students(sheets, marks, refusals)
    with open_services() as services:
        for question_id, draft in services.code_grader.check_solutions(paper).items():
            if shows_fault(draft):
                complain(say("exams.solution_fails", id=question_id))
        graded = asyncio.run(grade_sheets(services.graders, paper, sheets, marks))

    lines = [_line(paper, one) for one in graded]
    if as_json:
        for line in lines:
            emit(line)
    elif lines:
        _print_table(paper, lines)
    if output and graded:
        _export(paper, graded, output)
    refusals.finish()


def _check_students(sheets: Sequence["Sheet"], marks: "TeacherMarks", refusals: Refusals) -> None:
    for sheet in sheets:
        if sheet.conflict:
            complain(f"{sheet.source}: {sheet.conflict.render(language())}")
        elif sheet.possible_ids and not sheet.student_id:
            unclear = say("exams.sheet_number_unclear", numbers=", ".join(sheet.possible_ids))
            complain(f"{sheet.source}: {unclear}")
    unsure = [sheet for sheet in sheets if sheet.possible_ids and not sheet.conflict]
    if assumed := sorted({sheet.student_id for sheet in unsure if sheet.student_id}):
        complain(say("exams.sheet_numbers_assumed", numbers=", ".join(assumed)))
    numbers = Counter(sheet.student_id for sheet in sheets if sheet.student_id)
    for student_id, count in numbers.items():
        if count > 1:
            complain(say("exams.grade_duplicate", student=student_id, count=count))
    if strangers := sorted({student_id for student_id, _ in marks} - set(numbers)):
        refusals.add(say("exams.grade_marks_unused", students=", ".join(strangers)))


def _line(paper: "Paper", graded: "GradedSheet") -> dict[str, Any]:
    from decimal import Decimal

    from studyhall.exams.grading.draft_views import draft_json
    from studyhall.exams.grading.drafts import number
    from studyhall.exams.sheets.schema import Answer

    sheet, items = graded.sheet, []
    for question in paper.questions:
        answer = sheet.answers.get(question.id, Answer())
        item = {"id": question.id, "answer": answer.text}
        item |= {"original": answer.original} if answer.original else {}
        items.append(item | draft_json(graded.drafts[question.id], answer.text, language()))
    return {
        "source": sheet.source,
        "student_id": sheet.student_id,
        "name": sheet.name,
        "possible_ids": sheet.possible_ids,
        "conflict": sheet.conflict.render(language()) if sheet.conflict else None,
        "total": number(sum((draft.score or Decimal(0) for draft in graded.drafts.values()), Decimal(0))),
        "items": items,
        "unassigned": sheet.unassigned,
    }


def _print_table(paper: "Paper", lines: Sequence[dict[str, Any]]) -> None:
    from rich.console import Console
    from rich.table import Table

    from studyhall.exams.grading.drafts import number

    def cell(item: dict[str, Any]) -> str:
        return "?" if item["score"] is None else f"{item['score']}{'*' * item['needs_review']}"

    table = Table(say("exams.student_number"), say("exams.student"), box=None, pad_edge=False)
    for heading in [*(question.id for question in paper.questions), f"/{number(paper.points)}"]:
        table.add_column(heading, justify="right")
    for line in lines:
        who = line["student_id"] or "", line["name"] or line["source"]
        table.add_row(*who, *map(cell, line["items"]), str(line["total"]))
    Console(markup=False, emoji=False, width=100_000).print(table)

    items = [item for line in lines for item in line["items"]]
    if to_review := sum(item["needs_review"] for item in items):
        print("\n" + say("exams.grade_to_review", count=to_review, total=len(items)))
    for cause in dict.fromkeys(item["evidence"][0]["message"] for item in items if item["score"] is None):
        print(f"? {cause}")


def _export(paper: "Paper", graded: Sequence["GradedSheet"], output: Path) -> None:
    from studyhall.exams.gradebook.export import ExportKind, ResultRow, export_marks
    from studyhall.exams.sheets.tables import is_absent

    rows = []
    for one in graded:
        doubtful = [question.id for question in paper.questions if one.drafts[question.id].needs_review]
        notes = [one.sheet.conflict.render(language())] if one.sheet.conflict else []
        notes += [say("exams.grade_check", ids=", ".join(doubtful))] if doubtful else []
        rows.append(
            ResultRow(
                one.sheet.student_id or "",
                one.sheet.name or one.sheet.source,
                {} if is_absent(one.sheet) else {key: draft.score for key, draft in one.drafts.items()},
                " ".join(notes),
            )
        )
    kind: ExportKind = "csv" if output.suffix.lower() == ".csv" else "xlsx"
    output.write_bytes(export_marks(paper, rows, kind, language()))
    complain(say("exams.grade_written", name=output))
