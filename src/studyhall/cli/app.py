"""Gathers the commands. Each module of `cli.commands` has an `app`, and imports what it needs lazily."""

import io
import pkgutil
import sys
from importlib import import_module

import typer

from studyhall.cli import commands
from studyhall.cli.console import complain, describe_failure


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Studyhall, a teaching assistant for programming schools.",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    app.callback()(lambda: None)
    for module in pkgutil.iter_modules(commands.__path__):
        app.add_typer(import_module(f"{commands.__name__}.{module.name}").app)
    return app


def run() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        build_app()()
    except Exception as error:
        explanation = describe_failure(error)
        if explanation is None:
            raise
        complain(explanation)
        sys.exit(1)
