"""Picks the sandbox that works on this machine, by trying it. With none, no program runs."""

import math
import shlex
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib.util import find_spec

from studyhall.core.errors import Unavailable
from studyhall.core.health import Check
from studyhall.core.messages import Message
from studyhall.core.settings import Settings
from studyhall.sandbox.bubblewrap import Bubblewrap, candidate_engines
from studyhall.sandbox.channel import GuestLost
from studyhall.sandbox.engine import Engine
from studyhall.sandbox.libraries.store import LibraryStore
from studyhall.sandbox.probe import CHECKS, PROBE_FLAGS
from studyhall.sandbox.runs import Case, Execution, Limits, Program, ProgramLanguage
from studyhall.sandbox.settings import SandboxSettings
from studyhall.sandbox.toolchains import NAMES, PACKAGES, TRIAL_SOURCES
from studyhall.sandbox.wasm import Wasm


class Sandbox:
    """Safe to share between threads. At most `slots` programs run at once; the others wait."""

    def __init__(self, settings: SandboxSettings | None = None) -> None:
        self._settings = settings or SandboxSettings()
        self.slots = self._settings.sandbox_slots
        self.libraries = LibraryStore(Settings().home)
        self._free = threading.BoundedSemaphore(self.slots)
        self._choosing = threading.Lock()
        self._engine: Engine | None = None
        self._proven: set[tuple[ProgramLanguage, tuple[str, ...]]] = set()
        self._working_checks: dict[tuple[ProgramLanguage, tuple[str, ...]], tuple[str, ...]] = {}

    def run(self, program: Program, cases: Sequence[Case], limits: Limits | None = None) -> Execution:
        """Runs each case afresh. Raises `Unavailable` if the fault is not the program's."""
        execute = partial(self._execute, program, limits or Limits())
        first = execute(cases, until_slow=self.slots > 1)
        rest = cases[len(first.runs) :]
        if first.compile_error is not None or not rest:
            return first
        # An endless loop is likely to use up every case's time, while the other slots stand idle.
        size = math.ceil(len(rest) / self.slots)
        with ThreadPoolExecutor(self.slots) as threads:
            parts = [first, *threads.map(execute, (rest[at : at + size] for at in range(0, len(rest), size)))]
        broken = next((part for part in parts if part.compile_error is not None), None)
        return broken or Execution(tuple(run for part in parts for run in part.runs), warnings=first.warnings)

    def probe(self, program: Program, case: Case | None, limits: Limits | None = None) -> Execution:
        """Runs C or C++ once, under the sanitizers if they work here. `read_stop` tells where it stopped.

        With no case, the program stops when it first reads its input.
        """
        engine = self.engine()
        with self._free:
            flags = (*program.flags, *PROBE_FLAGS, *self._checks(engine, program))
            probed = replace(program, flags=flags, probe="without_input" if case is None else "with_input")
            try:
                return engine.execute(probed, [case or Case()], limits or Limits())
            except GuestLost as lost:
                raise Unavailable("sandbox.lost") from lost

    def engine(self) -> Engine:
        with self._choosing:
            self._engine = self._engine or self._choose()
            return self._engine

    def check(self) -> Check:
        try:
            engine = self.engine()
        except Unavailable as error:
            return Check("sandbox", "limited", error.message)
        if isinstance(engine, Wasm):
            return Check("sandbox", "limited", Message("sandbox.wasm_ready"))
        missing = {}
        for language, package in PACKAGES.items():
            try:
                self._prove(engine, language, ())
            except Unavailable:
                missing[NAMES[language]] = package
        if missing:
            lacking = {"names": ", ".join(missing), "packages": " ".join(missing.values())}
            return Check("sandbox", "limited", Message("sandbox.partly_ready", lacking))
        return Check("sandbox", "ok", Message("sandbox.ready"))

    def check_libraries(self) -> Check:
        try:
            found = self.libraries.current()
        except Unavailable as error:
            return Check("libraries", "broken", error.message)
        if found is None or not found.asked:
            return Check("libraries", "ok", Message("sandbox.libraries_none"))
        engine = None
        with suppress(Unavailable):
            engine = self.engine()
        names = {"names": found.described()}
        if not isinstance(engine, Bubblewrap):
            return Check("libraries", "limited", Message("sandbox.libraries_unused", names))
        if engine.libraries() is None:
            asked = {"names": shlex.join(found.asked.values())}
            return Check("libraries", "limited", Message("sandbox.libraries_stale", asked))
        try:
            self.run(Program("python", ""), [Case()])
        except Unavailable:
            closed = {"path": str(self.libraries.root)}
            return Check("libraries", "broken", Message("sandbox.closed_library", closed))
        return Check("libraries", "ok", Message("sandbox.libraries_ready", names))

    def _execute(
        self, program: Program, limits: Limits, cases: Sequence[Case], *, until_slow: bool = False
    ) -> Execution:
        engine = self.engine()
        with self._free:
            self._prove(engine, program.language, program.flags)
            try:
                return engine.execute(program, cases, limits, until_slow=until_slow)
            except GuestLost as lost:
                raise Unavailable("sandbox.lost") from lost

    def _checks(self, engine: Engine, program: Program) -> tuple[str, ...]:
        key = language, flags = program.language, program.flags
        if key not in self._working_checks:
            for checks in CHECKS:
                failure = _trial(engine, language, (*flags, *PROBE_FLAGS, *checks), probed=True)
                if failure is None:
                    self._working_checks[key] = checks
                    break
            else:
                self._prove(engine, language, flags)
                raise Unavailable("sandbox.broken_toolchain", language=NAMES[language], cause=failure)
        return self._working_checks[key]

    def _choose(self) -> Engine:
        wanted = self._settings.sandbox
        if wanted == "off":
            raise Unavailable("sandbox.off")
        engines: list[Engine] = [] if wanted == "wasm" else list(candidate_engines(self.libraries))
        if wanted != "bubblewrap" and find_spec("eryx"):
            engines.append(Wasm())
        failure = None
        for engine in engines:
            failure = _trial(engine, "python", ())
            if failure is None:
                self._proven.add(("python", ()))
                return engine
        raise (
            Unavailable("sandbox.none") if failure is None else Unavailable("sandbox.blocked", cause=failure)
        )

    def _prove(self, engine: Engine, language: ProgramLanguage, flags: tuple[str, ...]) -> None:
        """A broken compiler or a misspelt flag must not look like a whole class's compile errors."""
        if (language, flags) in self._proven:
            return
        if (failure := _trial(engine, language, flags)) is not None:
            key = "sandbox.bad_flags" if flags else "sandbox.broken_toolchain"
            raise Unavailable(key, language=NAMES[language], flags=" ".join(flags), cause=failure)
        self._proven.add((language, flags))


def _trial(
    engine: Engine, language: ProgramLanguage, flags: tuple[str, ...], *, probed: bool = False
) -> str | None:
    """Why a program that is known to be right does not work, or None if it does."""
    program = Program(language, TRIAL_SOURCES[language], flags=flags, probe="with_input" if probed else None)
    if isinstance(engine, Bubblewrap):  # a fault in the libraries is not one of the sandbox
        engine = engine.having(None)
    try:
        execution = engine.execute(program, [Case()], Limits())
    except GuestLost as lost:
        return str(lost)
    if execution.compile_error is not None:
        return execution.compile_error[:300]
    [run] = execution.runs
    return None if (run.ending, run.stdout) == ("finished", "ok\n") else run.stderr[:300] or run.ending
