"""Time and peak memory of `studyhall ingest` for a PDF of 50 pages and one of 500.

    python -m benchmarks.knowledge.ingest_scale [--lexical-only]

Memory is that of the largest process: the command, or the child that parses.
"""

import os
import random
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from reportlab.pdfgen.canvas import Canvas

from tests.support.commands import STUDYHALL

SENTENCE = "a loop reads each line of the file and keeps its words in one list until the function returns"
WORDS = SENTENCE.split()


def write_book(path: Path, pages: int) -> None:
    draw, book = random.Random(pages), Canvas(str(path))
    for _ in range(pages):
        for line in range(25):
            book.drawString(70, 760 - 16 * line, " ".join(draw.choices(WORDS, k=14)).capitalize() + ".")
        book.showPage()
    book.save()


def ingest(pages: int, options: list[str]) -> tuple[float, float, float]:
    """Seconds on the clock, seconds of processor time, and megabytes."""
    with TemporaryDirectory() as home:
        settings = {"env": os.environ | {"STUDYHALL_HOME": home}, "cwd": home, "stdout": subprocess.DEVNULL}
        write_book(Path(home, "book.pdf"), pages)
        subprocess.run([STUDYHALL, "course", "add", "book"], check=True, **settings)
        start = time.perf_counter()
        with subprocess.Popen([STUDYHALL, "ingest", "book", "book.pdf", *options], **settings) as command:
            _, status, usage = os.wait4(command.pid, 0)
        assert status == 0
        return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


if __name__ == "__main__":
    usual, large = (ingest(pages, sys.argv[1:]) for pages in (50, 500))
    for name, small, big in zip(("seconds", "processor seconds", "peak MB"), usual, large, strict=True):
        print(f"{name}: {small:.1f} and {big:.1f}, ratio {big / small:.2f}")
