"""Lets the web server and the sandbox have the machine first."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import psutil

_NICENESS = 10
"""About a tenth of a core that another process wants. At 19 a busy server would stop grading altogether."""


def give_way() -> None:
    """Call it before starting threads: on Linux, each has a priority of its own."""
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(_NICENESS)
    if sys.platform == "linux":
        with suppress(OSError):  # if memory runs out, this process is the one to lose
            Path("/proc/self/oom_score_adj").write_text("1000")
