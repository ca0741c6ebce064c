"""`studyhall codedocs`."""

import atexit
import gc
import os
import posixpath
import sys
from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from studyhall.cli.console import JsonOption, complain, emit, language, say

if TYPE_CHECKING:
    from studyhall.codedocs.protocol.status import FileStatus
    from studyhall.codedocs.protocol.workspace import Event, Writer

app = typer.Typer()
_MAX_LISTED = 20


class Lang(StrEnum):
    zh = "zh"
    en = "en"


class StepName(StrEnum):
    features = "features"
    chains = "chains"
    requirements = "requirements"
    classify = "classify"
    merge = "merge"
    index_ = "index"
    dictionary = "dictionary"
    view = "view"


@app.command()
def codedocs(
    repo: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="The project's folder.")],
    output: Annotated[
        Path | None, typer.Option("-o", "--output", file_okay=False, help="Default: REPO/doc.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Accept the proposed modules.")] = False,
    lang: Annotated[Lang, typer.Option(help="The documents' language.")] = Lang.zh,
    step: Annotated[list[StepName] | None, typer.Option(help="Run only this step. May be repeated.")] = None,
    config: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="Outside commands for steps.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Overwrite documents that a person has edited.")
    ] = False,
    status: Annotated[
        bool, typer.Option("--status", help="Show what is up to date, and change nothing.")
    ] = False,
    check: Annotated[
        bool, typer.Option("--check", help="As --status, but fail if a document is stale.")
    ] = False,
    export_skills: Annotated[
        bool, typer.Option("--export-skills", help="Write each step as a SKILL.md.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Turn a web project's source into business documents."""
    from studyhall.codedocs import pipeline

    gc.set_threshold(1_000_000)  # the analysis makes millions of small objects, and few cycles
    atexit.register(gc.freeze)  # nor are they worth collecting on the way out
    steps = [name.value for name in step or []]
    if status or check:
        files = pipeline.status(repo, output, language=lang.value)
        _show_status(files, as_json)
        raise typer.Exit(int(check and any(file.state in ("stale", "missing") for file in files)))
    if export_skills:
        for path in pipeline.export_skills(repo, output, language=lang.value, steps=steps):
            emit({"file": str(path)}) if as_json else print(path)
        return
    told: set[str] = set()
    report = pipeline.document(
        repo,
        output,
        language=lang.value,
        accept=lambda proposal: yes or _ask(proposal),
        progress=lambda event: _show_event(event, told, as_json=as_json, alone=bool(steps)),
        writer=_writer(),
        steps=steps,
        config=config,
        force=force,
    )
    counts = Counter(event.outcome for event in {event.path: event for event in report.events}.values())
    if counts.keys() - {"failed"}:
        tally = {outcome: counts[outcome] for outcome in ("written", "unchanged", "kept", "failed")}
        complain(say("codedocs.summary", folder=output or repo / "doc", **tally))
    raise typer.Exit(int(bool(report.failures)))


def _writer() -> "Writer | None":
    # Importing the model client takes longer than a whole run that finds nothing changed.
    if not (Path(".env").exists() or any(name.upper() == "STUDYHALL_LLM_BASE_URL" for name in os.environ)):
        return None
    from studyhall.codedocs.protocol.workspace import Writer
    from studyhall.llm import Caller, Gateway, ModelSettings

    gateway = Gateway(ModelSettings())
    return Writer(gateway, Caller(agent="codedocs")) if gateway.model_for("answering") else None


def _ask(proposal: str) -> bool:
    if not sys.stdin.isatty():
        return False
    complain(proposal)
    return typer.confirm(say("codedocs.accept_modules"), default=True, err=True)


def _show_event(event: "Event", told: set[str], *, as_json: bool, alone: bool) -> None:
    """A step that is run alone also marks the files that were up to date, since its caller waits for them."""
    from studyhall.codedocs.protocol.layout import MARKER

    message = event.message.render(language()) if event.message else None
    if as_json:
        emit({"step": event.step, "file": event.path, "outcome": event.outcome, "message": message})
    elif event.outcome == "written" or (alone and event.outcome in ("unchanged", "kept")):
        sys.stdout.write(f"{MARKER}{posixpath.basename(event.path)}\n")
        sys.stdout.flush()
    if message and not (event.message and event.message.params and message in told):
        told.add(message)
        complain(f"[{event.step}] {event.path}{': ' if event.path else ''}{message}")


def _show_status(files: list["FileStatus"], as_json: bool) -> None:
    if as_json:
        for file in files:
            emit({"step": file.step, "file": file.path, "state": file.state})
        return
    for step in dict.fromkeys(file.step for file in files):
        counts = Counter(file.state for file in files if file.step == step)
        print(
            f"{step:<14}" + "  ".join(f"{say(f'codedocs.state_{state}')} {n}" for state, n in counts.items())
        )
        for file in [file for file in files if file.step == step and file.state != "fresh"][:_MAX_LISTED]:
            detail = file.message.render(language()) if file.message else file.path
            print(f"  {say(f'codedocs.state_{file.state}')}: {detail}")
