"""`studyhall similar`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from studyhall.cli.console import JsonOption, Refusals, complain, emit, say
from studyhall.core.errors import Refused

if TYPE_CHECKING:
    from studyhall.exams.similarity.ranking import ClassLikeness
    from studyhall.exams.similarity.task import SetTask

    _Classes = Iterator[tuple[str | None, dict[str, str], SetTask]]
    """Each with its question's id, if there is a paper."""

app = typer.Typer()


@app.command()
def similar(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE... | PAPER SHEET...",
            help="Programs (files, folders or zips), one folder or zip of them, or a paper and its sheets.",
        ),
    ],
    base: Annotated[
        list[Path] | None,
        typer.Option("--base", metavar="FILE", help="Starter code, which does not count. May be repeated."),
    ] = None,
    language: Annotated[
        str | None, typer.Option("--language", help="For files whose names do not tell it.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Rank the programs that are more alike than the task explains. Needs no course."""
    from studyhall.exams.similarity.ranking import compare_class

    refusals, starters = Refusals(), _starters(base or [])
    if paths[0].suffix.lower() in (".yaml", ".yml", ".json"):
        classes = _of_paper(paths[0], paths[1:], starters, refusals)
    else:
        classes = _of_files(paths, starters, language, refusals)
    found = [(id, compare_class(programs, task)) for id, programs, task in classes]
    for id, likeness in found:
        _describe(id, likeness, as_json)
    pairs = [(pair, id) for id, likeness in found for pair in likeness.pairs] if as_json else []
    for pair, id in sorted(pairs, key=lambda one: -one[0].score):
        emit(
            {"a": pair.a, "b": pair.b, "score": pair.score, "flagged": pair.flagged}
            | ({"id": id} if id else {})
        )
    refusals.finish()


def _starters(paths: Sequence[Path]) -> tuple[str, ...]:
    from studyhall.documents import SOURCE_LANGUAGES, collect, decode_text, suffix_of

    starters = []
    for path in paths:
        entries = list(collect([path]))
        sources = [one for one in entries if suffix_of(one.path) in SOURCE_LANGUAGES]
        starters += [decode_text(one.path, one.read()) for one in sources or entries]
    return tuple(starters)


def _of_files(
    paths: Sequence[Path], starters: tuple[str, ...], named_language: str | None, refusals: Refusals
) -> "_Classes":
    from studyhall.exams.papers.program_tests import LANGUAGE_ALIASES, LANGUAGE_NAMES
    from studyhall.exams.papers.respelling import as_name
    from studyhall.exams.similarity.loose_files import loose_programs
    from studyhall.exams.similarity.task import SetTask

    fallback = LANGUAGE_ALIASES.get(as_name(named_language or ""))
    if named_language and not fallback:
        raise Refused(
            "exams.similar_unknown_language", language=named_language, known=", ".join(LANGUAGE_NAMES)
        )
    by_language: dict[str, dict[str, str]] = defaultdict(dict)
    for program in loose_programs(paths):
        with refusals.caught():
            language, text = program.read(fallback)
            by_language[language][program.name] = text
    if "cpp" in by_language:
        by_language["cpp"] |= by_language.pop("c", {})
    if all(len(programs) < 2 for programs in by_language.values()):
        raise Refused("exams.similar_needs_two")
    for language, programs in by_language.items():
        if len(programs) > 1:
            yield None, programs, SetTask(language, starters)
        else:
            complain(say("exams.similar_alone", name=next(iter(programs))))


def _of_paper(file: Path, paths: Sequence[Path], starters: tuple[str, ...], refusals: Refusals) -> "_Classes":
    from studyhall.cli.sheet_arguments import read_sheet_arguments
    from studyhall.exams.kinds.code import code_questions
    from studyhall.exams.papers.loading import load_paper
    from studyhall.exams.similarity.questions import task_of

    paper = load_paper(file.name, file.read_bytes(), file.parent)
    questions = code_questions(paper.questions).values()
    if not questions or not paths:
        raise Refused("exams.similar_needs_two" if questions else "exams.similar_no_questions")
    answers: dict[str, dict[str, str]] = {}
    for number, sheet in enumerate(read_sheet_arguments(paper, paths, refusals), 1):
        name = sheet.student_id or (f"{sheet.source} ({number})" if sheet.source in answers else sheet.source)
        if name in answers:
            complain(say("exams.similar_twice", student=name, name=sheet.source))
        answers.setdefault(name, {}).update({id: one.text for id, one in sheet.answers.items() if one.text})
    for question in questions:
        programs = {name: texts.get(question.id, "") for name, texts in answers.items()}
        yield question.id, programs, task_of(question, starters)


def _describe(id: str | None, likeness: "ClassLikeness", as_json: bool) -> None:
    """Beside JSON, only what it does not hold, on standard error."""
    heading = f"{say('exams.question_number', id=id)} · " if id else ""
    notes = [say("exams.similar_too_small")] if likeness.too_small else []
    if likeness.cut_short:
        notes.append(f"{say('exams.similar_cut_short')} {', '.join(likeness.cut_short)}")
    if as_json:
        for note in notes:
            complain(heading + note)
        return
    flagged = sum(pair.flagged for pair in likeness.pairs)
    lines = [heading + say("exams.similar_summary", programs=likeness.compared, pairs=flagged), *notes]
    for group in likeness.groups:
        lines.append(f"{say('exams.similar_group', count=len(group.members))}: {', '.join(group.members)}")
        lines += [f"  {say('exams.similar_widespread_base')}"] if group.is_widespread else []
    for pair in likeness.pairs:
        lines.append(f"{pair.score:5.2f} {'!' if pair.flagged else ' '} {pair.a}  {pair.b}")
    lines += [say("exams.similar_not_proof")] if flagged else []
    print("\n".join("".join(sign if sign.isprintable() else " " for sign in line) for line in lines) + "\n")
