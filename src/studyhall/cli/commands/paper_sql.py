"""`studyhall paper sql-data`."""

from pathlib import Path
from typing import Annotated

import typer

from studyhall.cli.commands import paper as paper_commands
from studyhall.cli.console import JsonOption, emit, language, say
from studyhall.core.errors import Refused

app = typer.Typer()


@paper_commands.app.command("sql-data")
def sql_data(
    paper: Annotated[Path, typer.Argument(help="The paper's YAML file.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The YAML file to write.")],
    as_json: JsonOption = False,
) -> None:
    """Add hidden tests to each SQL question, with data that tells its solution from near misses."""
    from studyhall.exams.grading.sql.grader import SqlGrader
    from studyhall.exams.kinds.code import code_questions
    from studyhall.exams.papers.loading import load_paper
    from studyhall.exams.papers.writing import write_paper
    from studyhall.sandbox import Sandbox

    if output.resolve() == paper.resolve():
        raise typer.BadParameter(say("exams.grade_output_is_input", name=paper.name))
    loaded = load_paper(paper.name, paper.read_bytes(), paper.parent)
    questions, grader, reports = list(loaded.questions), SqlGrader(Sandbox()), []
    for at, question in code_questions(questions).items():
        if question.language != "sql" or not question.has_key:
            continue
        try:
            made = grader.hidden_data(question)
        except Refused as error:
            tests, message, survivors = 0, error.message, []
        else:
            questions[at] = question.model_copy(update={"tests": (*question.tests, *made.tests)})
            tests, message, survivors = sum(one.hidden for one in made.tests), made.message, [*made.survivors]
        text = message.render(language())
        reports.append({"question_id": question.id, "tests": tests, "message": text, "survivors": survivors})
        if not as_json:
            print(
                f"{question.id}: {text}",
                *(say("exams.sql_data_survivor", label=one) for one in survivors),
                sep="\n    ",
            )
    if not reports:
        raise Refused("exams.sql_data_no_questions", name=paper.name)
    write_paper(loaded.model_copy(update={"questions": tuple(questions)}), output)
    if as_json:
        emit({"source": paper.name, "output": str(output), "questions": reports})
