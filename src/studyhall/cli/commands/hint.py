"""`studyhall hint`."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from studyhall.cli.console import JsonOption, Refusals, complain, emit, language, open_services, say

if TYPE_CHECKING:
    from studyhall.exams.hints.schemas import HintView

app = typer.Typer()


@app.command()
def hint(
    paper_file: Annotated[Path, typer.Argument(metavar="PAPER", help="The paper, in YAML.")],
    paths: Annotated[
        list[Path], typer.Argument(metavar="SHEET...", help="Sheets, tables, source files, folders or zips.")
    ],
    as_json: JsonOption = False,
) -> None:
    """Find the suspect lines of each program that fails its tests. Needs no course."""
    from studyhall.cli.sheet_arguments import read_sheet_arguments
    from studyhall.core.errors import Refused, StudyhallError
    from studyhall.exams.hints.schemas import hint_view
    from studyhall.exams.kinds.code import code_questions
    from studyhall.exams.papers.loading import load_paper

    paper = load_paper(paper_file.name, paper_file.read_bytes(), paper_file.parent)
    questions = [question for question in code_questions(paper.questions).values() if question.has_key]
    if not questions:
        raise Refused("exams.hint_no_questions")
    refusals = Refusals()
    answers = [
        (sheet, question, source)
        for sheet in read_sheet_arguments(paper, paths, refusals)
        for question in questions
        if (source := sheet.answer(question.id).text).strip()
    ]
    count = 0
    with open_services() as services:
        threads = ThreadPoolExecutor(services.sandbox.slots)
        hinter = services.code_grader.hinter
        distinct = {(question.id, source): question for _, question, source in answers}
        hints = {
            key: threads.submit(hinter.hint, one, one.all_tests, key[1], with_hidden=True)
            for key, one in distinct.items()
        }
        try:
            for sheet, question, source in answers:
                heading = (
                    f"{sheet.student_id or sheet.source} · {say('exams.question_number', id=question.id)}"
                )
                try:
                    found = hints[question.id, source].result()
                except StudyhallError as error:
                    refusals.add(f"{heading}: {error.render(language())}")
                    continue
                count += found.is_failing
                view = hint_view(found, source, language())
                if found.is_failing and as_json:
                    whose = {"source": sheet.source, "student_id": sheet.student_id, "id": question.id}
                    words = {"hint": "\n".join(step.text for step in view.steps), "basis": found.basis}
                    emit(whose | {"lines": view.lines} | words)
                elif found.is_failing:
                    _print(heading, view)
        finally:
            threads.shutdown(cancel_futures=True)
    if not count and not refusals.count:
        complain(say("exams.hint_none_failing"))
    refusals.finish()


def _print(heading: str, view: "HintView") -> None:
    print(heading)
    for step in view.steps:
        print(f"  {step.title} · {step.text}")
        for line in filter(None, step.listing.split("\n")):
            print("    " + "".join(sign if sign.isprintable() else " " for sign in line))
    print(flush=True)
