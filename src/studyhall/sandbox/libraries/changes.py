"""Adds and removes libraries. Programs see the old set until the new one is whole and has been tried."""

import shutil
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from filelock import FileLock

from studyhall.core.errors import NotFound, Refused, Unavailable
from studyhall.sandbox.bubblewrap import Bubblewrap
from studyhall.sandbox.channel import GuestLost
from studyhall.sandbox.libraries import wheels
from studyhall.sandbox.libraries.store import LibrarySet, LibraryStore
from studyhall.sandbox.runs import Case, Limits, Program
from studyhall.sandbox.service import Sandbox

_IMPORTS_ONE = """
import sys
*others, last = sys.argv[1:]
for name in others:
    try:
        __import__(name)
        break
    except Exception:
        pass
else:
    __import__(last)
"""
_TRIAL_LIMITS = Limits(seconds=60, megabytes=2048)


def add_libraries(sandbox: Sandbox, requirements: Sequence[str]) -> LibrarySet:
    """Those added before keep their versions, so that no program's result changes unasked."""
    named = {wheels.name_of(one): one for one in map(wheels.checked, requirements)}
    engine, store = sandbox.engine(), sandbox.libraries
    if not isinstance(engine, Bubblewrap):
        raise Unavailable("sandbox.no_libraries_in_wasm")
    with _lock(store):
        old = store.current()
        kept = {name: one for name, one in old.asked.items() if name not in named} if old else {}
        same = [f"{name}=={old.versions[name]}" for name in kept] if old and old.python == engine.kind else []

        def fill(folder: Path) -> LibrarySet:
            wheels.install(engine.python, [*named.values(), *kept.values(), *same], folder)
            made = _describe(folder, engine.kind, kept | named)
            _try(engine, made, folder)
            return made

        return _replace(store, old, fill)


def remove_libraries(store: LibraryStore, names: Sequence[str]) -> LibrarySet:
    """With what only they needed. It takes no network."""
    with _lock(store):
        old, unwanted = store.current(), set(map(wheels.name_of, names))
        if old is None or not unwanted <= set(old.asked):
            absent = unwanted - set(old.asked if old else ())
            raise NotFound("sandbox.library_not_added", names=", ".join(sorted(absent)))
        asked = {name: one for name, one in old.asked.items() if name not in unwanted}

        def fill(folder: Path) -> LibrarySet:
            source = store.root / old.folder
            wheels.copy_only(source, wheels.needed(wheels.installed(source), asked.values()), folder)
            return _describe(folder, old.python, asked)

        return _replace(store, old, fill)


def _lock(store: LibraryStore) -> FileLock:
    store.root.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    store.root.mkdir(exist_ok=True)
    return FileLock(store.root / "lock")


def _replace(store: LibraryStore, old: LibrarySet | None, fill: Callable[[Path], LibrarySet]) -> LibrarySet:
    folder = Path(tempfile.mkdtemp(prefix="set-", dir=store.root))
    try:
        made = fill(folder)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    draft = store.record.with_suffix(".new")
    draft.write_text(made.model_dump_json(indent=1), encoding="utf-8")
    draft.chmod(0o644)
    draft.replace(store.record)
    for other in store.root.glob("set-*"):
        if other.name not in (made.folder, old and old.folder):  # a program may be running with the last
            shutil.rmtree(other, ignore_errors=True)
    return made


def _describe(folder: Path, python: str, asked: Mapping[str, str]) -> LibrarySet:
    libraries = wheels.installed(folder)
    return LibrarySet(
        folder=folder.name,
        python=python,
        asked={name: one for name, one in asked.items() if name in libraries},
        versions={name: library.version for name, library in sorted(libraries.items())},
        modules=frozenset().union(*map(wheels.modules_of, libraries.values())),
    )


def _try(engine: Bubblewrap, made: LibrarySet, folder: Path) -> None:
    """A wheel may need a system library that is not there."""
    libraries = wheels.installed(folder)
    modules = {name: found for name in made.asked if (found := wheels.modules_of(libraries[name]))}
    cases = [Case(arguments=tuple(sorted(names))) for names in modules.values()]
    try:
        runs = engine.having(made).execute(Program("python", _IMPORTS_ONE), cases, _TRIAL_LIMITS).runs
    except GuestLost as lost:
        raise Unavailable("sandbox.library_fails", name=", ".join(modules), cause=str(lost)) from lost
    for name, run in zip(modules, runs, strict=True):
        if run.ending != "finished":
            cause = run.stderr.strip().rpartition("\n")[2][:300] or run.ending
            raise Refused("sandbox.library_fails", name=name, cause=cause)
