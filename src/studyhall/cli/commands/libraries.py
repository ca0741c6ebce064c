"""`studyhall libraries`."""

from typing import TYPE_CHECKING, Annotated

import typer

from studyhall.cli.console import JsonOption, complain, emit, language, say

if TYPE_CHECKING:
    from studyhall.sandbox.libraries.store import LibrarySet

app = typer.Typer()
libraries = typer.Typer(
    help="Choose the Python libraries that students' programs may import.", no_args_is_help=True
)
app.add_typer(libraries, name="libraries")


@libraries.command()
def add(
    names: Annotated[list[str], typer.Argument(help="Such as numpy, or pandas==2.2.3.")],
    as_json: JsonOption = False,
) -> None:
    """Install libraries for the sandbox's Python. A running server uses them at once."""
    from studyhall.sandbox import Sandbox
    from studyhall.sandbox.libraries.changes import add_libraries

    complain(say("sandbox.libraries_installing"))
    _show(add_libraries(Sandbox(), names), as_json)


@libraries.command("list")
def list_(as_json: JsonOption = False) -> None:
    """List the libraries, and those that they need."""
    from studyhall.sandbox import Sandbox

    sandbox = Sandbox()
    found = sandbox.libraries.current()
    _show(found, as_json)
    if found and (check := sandbox.check_libraries()).state != "ok":
        complain(check.detail.render(language()))


@libraries.command()
def remove(names: list[str], as_json: JsonOption = False) -> None:
    """Take libraries away, with what only they needed."""
    from studyhall.sandbox import Sandbox
    from studyhall.sandbox.libraries.changes import remove_libraries

    _show(remove_libraries(Sandbox().libraries, names), as_json)


def _show(found: "LibrarySet | None", as_json: bool) -> None:
    if found is None or not found.versions:
        complain(say("sandbox.libraries_none"))
        return
    for name, version in sorted(found.versions.items(), key=lambda one: (one[0] not in found.asked, one[0])):
        if as_json:
            emit({"name": name, "version": version, "added": name in found.asked})
        elif name in found.asked:
            print(name, version)
        else:
            print(say("sandbox.library_needed", name=name, version=version))
