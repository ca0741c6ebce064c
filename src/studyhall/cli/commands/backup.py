"""`studyhall backup` and `restore`."""

from dataclasses import asdict
from pathlib import Path

import typer

from studyhall.cli.console import open_services, say

app = typer.Typer()


@app.command()
def backup(file: Path) -> None:
    """Write every school's data to one file. The server may keep running."""
    from studyhall.backup import back_up

    with open_services() as services:
        contents = back_up(services.db, file)
    print(say("backup.written", name=file, **asdict(contents)))


@app.command()
def restore(file: Path) -> None:
    """Load a backup into a database that has no users or courses."""
    from studyhall import backup

    with open_services() as services:
        contents = backup.restore(services.db, file, scratch=services.settings.home)
    print(say("backup.restored", name=file, **asdict(contents)))
