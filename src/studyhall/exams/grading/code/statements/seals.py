"""Proof that a test's statements ran to their end: a secret that is written only then.

The answer is not given the secret, so nothing that it prints, and no early exit, can stand in for it.
"""

import re
import secrets
from dataclasses import dataclass, field, replace
from functools import partial

from studyhall.exams.papers.program_tests import CodeTest
from studyhall.sandbox import Run

CASE_FILE = "studyhall_case"
"""Holds the secret. A runner reads and deletes it before any of the answer has run."""
EXITED_EARLY, NOT_COMPILED, RAISED = "exited_early", "test_not_compiled", "raised"
"""What a run's `report` may say."""
_OUR_FRAMES = re.compile(
    r'(?<=Traceback \(most recent call last\):\n)  File "<test>", line \d, in <module>\n(?=  File "<test>")'
    r"|^\s+at (?:studyhall\.|java\.base/(?:jdk\.internal|java\.lang)\.reflect\."
    r"|[^\n]*\(?(?:node:|studyhall_runner))[^\n]*\n",
    re.M,
)
_UNDEFINED = ("NameError", "ReferenceError")


@dataclass(frozen=True)
class Seal:
    start: str = field(default_factory=partial(secrets.token_hex, 12))
    """Printed between the program's own output and that of the statements."""
    end: str = field(default_factory=partial(secrets.token_hex, 12))
    """Written twice to standard error, round the classes and the message of an exception."""

    def opened(self, test: CodeTest, run: Run) -> tuple[Run, str | None]:
        """The run without the seal. If the program printed by itself, also the statements' output."""
        if test.expect is not None:
            opening = f"({self.end!r}, "
            values = tuple(value[len(opening) : -1] for value in run.values if value.startswith(opening))
            run = replace(run, values=values, stderr=run.stderr.replace(self.end, ""))
            return run if values else _unfinished(run), None
        own, mark, tested = run.stdout.partition(self.start)
        before, *sealed = run.stderr.split(self.end)
        errors = _OUR_FRAMES.sub("", before + "".join(sealed[1:]))
        run = replace(run, stdout=own + tested, stderr=errors, values=(), report="")
        if len(sealed) != 2:
            run = _unfinished(run)
        elif sealed[0]:
            classes, _, message = sealed[0].partition("\n")
            run = replace(run, values=(classes, message), report=RAISED)
        return run, tested if own and mark else None


def _unfinished(run: Run) -> Run:
    return replace(run, ending="crashed", report=EXITED_EARLY) if run.ending == "finished" else run


def raised_as_expected(test: CodeTest, run: Run) -> bool:
    if run.report != RAISED or test.exception is None:
        return False
    (wanted, message), (names, said) = test.exception, run.values
    classes = [re.split(r"[.$]|::", name)[-1] for name in names.split()]
    if classes and classes[0] in _UNDEFINED:  # a function that is missing has not raised an `Exception`
        del classes[1:]
    return re.split(r"[.$]|::", wanted)[-1] in classes and message in (None, said.strip())


def what_was_raised(run: Run) -> str:
    names, message = run.values if run.report == RAISED else ("", "")
    return ": ".join(filter(None, [names.partition(" ")[0], message]))
