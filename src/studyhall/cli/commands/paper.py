"""`studyhall paper`."""

import textwrap
from pathlib import Path
from typing import Annotated

import typer

from studyhall.cli.console import JsonOption, complain, emit, language, say
from studyhall.core.errors import Refused

app = typer.Typer(name="paper", help="Import a paper, or make its blank answer sheet.", no_args_is_help=True)


@app.command("import")
def import_(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="PATH",
            help="Word, PDF, Markdown, Moodle XML, GIFT or Aiken; or an ICPC, Kattis, FPS or Hydro package.",
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The YAML file to write.")],
    programs_in: Annotated[
        str | None,
        typer.Option("--language", help="The programming language, where the source leaves it open."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Turn a file or a problem package into a paper, and list what was not understood."""
    from studyhall.exams.grading.drafts import number
    from studyhall.exams.papers.importing.reading import import_path
    from studyhall.exams.papers.program_tests import LANGUAGE_ALIASES, LANGUAGE_NAMES
    from studyhall.exams.papers.respelling import as_name
    from studyhall.exams.papers.writing import write_paper

    chosen = next(
        (name for name in LANGUAGE_NAMES if name == LANGUAGE_ALIASES.get(as_name(programs_in))), None
    )
    if programs_in is not None and chosen is None:
        names = ", ".join(LANGUAGE_NAMES)
        raise typer.BadParameter(say("exams.package_unknown_language", language=programs_in, names=names))
    if output.resolve() in (file.resolve(), file.resolve() / "problem.yaml"):
        raise Refused("exams.import_onto_itself", name=file.name)
    imported = import_path(file, chosen)
    write_paper(imported.paper, output)
    count, points = len(imported.paper.questions), number(imported.paper.points)
    if as_json:
        notes = [
            {"question_id": note.question, "message": note.render(language()), "excerpt": note.excerpt}
            for note in imported.notes
        ]
        emit(
            {"source": file.name, "output": str(output), "questions": count, "points": points, "notes": notes}
        )
        return
    for note in imported.notes:
        complain(f"{note.render(language())}\n{textwrap.indent(note.excerpt, '    ')}".rstrip())
    print(say("exams.import_done", count=count, points=points, name=output))


@app.command("sheet")
def sheet(
    paper: Annotated[Path, typer.Argument(help="The paper's YAML file.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The Word file to write.")],
    as_json: JsonOption = False,
) -> None:
    """Write a blank Word answer sheet."""
    from studyhall.exams.papers.loading import load_paper
    from studyhall.exams.sheets.blank import blank_sheet

    if output.resolve() == paper.resolve():
        raise typer.BadParameter(say("exams.grade_output_is_input", name=paper.name))
    loaded = load_paper(paper.name, paper.read_bytes(), paper.parent)
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_bytes(blank_sheet(loaded, loaded.language))
    if as_json:
        emit({"source": paper.name, "output": str(output)})
