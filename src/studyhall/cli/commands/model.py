"""`studyhall model`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from studyhall.cli.console import JsonOption, complain, emit, language, open_services, say

if TYPE_CHECKING:
    from studyhall.local_model.installing.progress import InstallProgress, OnProgress
    from studyhall.services import Services

app = typer.Typer()
models = typer.Typer(help="Install a chat model that runs on this machine.", no_args_is_help=True)
app.add_typer(models, name="model")

_NAME_HELP = "A Granite or Llama model on the hub, or a folder of its files. Without it, Granite 3.3 2B."


@models.command()
def install(
    name: Annotated[str | None, typer.Argument(help=_NAME_HELP)] = None, as_json: JsonOption = False
) -> None:
    """Download a model, convert it and time it. If this is stopped, run it again to go on."""
    import asyncio

    from studyhall.local_model.settings import DEFAULT_MODEL

    with open_services() as services:
        with _shown() as progress:
            asyncio.run(services.local_model.install(name or DEFAULT_MODEL, progress))
        _report(services, as_json)


@models.command()
def status(as_json: JsonOption = False) -> None:
    """Say which model is installed, and what it is fast enough for."""
    with open_services() as services:
        _report(services, as_json)


@models.command()
def remove() -> None:
    """Delete the model, and any unfinished download."""
    with open_services() as services:
        was_there = services.local_model.installed() is not None
        services.local_model.remove()
    print(say("local_model.removed" if was_there else "local_model.not_installed"))


def _report(services: "Services", as_json: bool) -> None:
    from studyhall.local_model.checkup import describe

    local = services.local_model
    if local.offer() and services.gateway.configured:
        complain(say("local_model.endpoint_first"))
    if not as_json:
        print(describe(local).render(language()))
        return
    found = local.installed()
    speed = found.speed if found else None
    emit(
        {
            "name": found.record.name if found else None,
            "licence": found.record.licence if found else None,
            "switched_on": local.settings.local_model,
            "folder": str(local.settings.local_model_dir),
            "reads_per_second": round(speed.reads, 1) if speed else None,
            "writes_per_second": round(speed.writes, 1) if speed else None,
            "quick_purposes": speed.quick_purposes if speed else [],
        }
    )


@contextmanager
def _shown() -> Iterator["OnProgress"]:
    """A bar in a terminal. A log gets a line for each tenth."""
    from rich.console import Console
    from rich.progress import DownloadColumn, Progress

    from studyhall.local_model.checkup import licence_in_words
    from studyhall.local_model.installing.progress import gigabytes

    terminal, told = sys.stderr.isatty(), set[tuple[str, int]]()
    columns = *Progress.get_default_columns(), DownloadColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=not terminal) as bar:
        task = bar.add_task("", visible=False)

        def show(progress: "InstallProgress") -> None:
            plan, stage = progress.plan, say(f"local_model.stage_{progress.stage}")
            if not told:
                licence = licence_in_words(plan.licence)[language()]
                sizes = {
                    "download": gigabytes(plan.download_bytes),
                    "installed": gigabytes(plan.weight_bytes),
                }
                complain(say("local_model.plan", model=plan.name, licence=licence, **sizes))
            if all(earlier != stage for earlier, _ in told):
                bar.reset(task, description=stage, total=progress.total, completed=progress.done)
            bar.update(task, completed=progress.done, visible=progress.total > 0)
            percent = 10 * (10 * progress.done // max(progress.total, 1))
            if (stage, percent) not in told:
                told.add((stage, percent))
                if progress.stage == "measuring":
                    complain(stage)
                elif progress.total and not terminal:
                    complain(f"{stage} {percent}%")

        yield show
