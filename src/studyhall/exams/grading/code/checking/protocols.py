"""How each judge hands a test to a checker, and reads its verdict."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from studyhall.exams.papers.checker import CheckerProtocol
from studyhall.sandbox import Run

CheckerVerdict = Literal["accepted", "rejected", "partly", "none"]
INPUT, OUTPUT, EXPECTED = "input", "user_out", "answer"
"""The test's files. SYZOJ's checkers open them by these names, and the others are told them."""
_POINTS = re.compile(r"points (\S+)")


@dataclass(frozen=True)
class Convention:
    arguments: tuple[str, ...]
    verdict: Callable[[Run], CheckerVerdict]
    """Of a checker that exited by itself."""
    reads_stdin: bool = False
    """The student's output is its standard input."""
    writes: str | None = None


def _plain(run: Run) -> CheckerVerdict:
    """42 would be the Kattis way to accept."""
    return "none" if run.status == 42 else _zero_accepts(run)


def _zero_accepts(run: Run) -> CheckerVerdict:
    return "rejected" if run.status else "accepted"


def _kattis(run: Run) -> CheckerVerdict:
    return "accepted" if run.status == 42 else "rejected" if run.status == 43 else "none"


def _testlib(run: Run) -> CheckerVerdict:
    """Status 3 says that the test or the checker is at fault."""
    if points := _POINTS.match(run.stderr):
        return _by_score(points[1], 1)
    if run.stderr.startswith("partially correct"):
        return "partly"
    return _zero_accepts(run) if run.status in (0, 1, 2, 4, 8) else "none"


def _qduoj(run: Run) -> CheckerVerdict:
    return "none" if run.status == 255 else _zero_accepts(run)


def _lemon(run: Run) -> CheckerVerdict:
    return "none" if run.status else _by_score(run.collected or "", 100)


def _syzoj(run: Run) -> CheckerVerdict:
    return "none" if run.status else _by_score(run.stdout, 100)


def _by_score(text: str, full: int) -> CheckerVerdict:
    try:
        score = float(text)
    except ValueError:
        return "none"
    return "accepted" if score == full else "rejected" if score == 0 else "partly"


CONVENTIONS: dict[CheckerProtocol, Convention] = {
    "plain": Convention((INPUT, OUTPUT, EXPECTED), _plain, reads_stdin=True),
    "kattis": Convention(
        (INPUT, EXPECTED, "feedback/"), _kattis, reads_stdin=True, writes="feedback/judgemessage.txt"
    ),
    "testlib": Convention((INPUT, OUTPUT, EXPECTED), _testlib),
    "hustoj": Convention((INPUT, EXPECTED, OUTPUT), _zero_accepts),
    "lemon": Convention((INPUT, OUTPUT, EXPECTED, "100", "score", "message"), _lemon, writes="score"),
    "syzoj": Convention((), _syzoj),
    "qduoj": Convention((INPUT, OUTPUT), _qduoj),
}
