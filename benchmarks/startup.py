"""`studyhall --help`, against importing what any such command must. Run as `python -m benchmarks.startup`."""

import subprocess
import sys
import time
from statistics import median

from tests.support.commands import STUDYHALL


def seconds(command):
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


if __name__ == "__main__":
    commands = [STUDYHALL, "--help"], [sys.executable, "-c", "import typer, rich.console"]
    ours, floor = map(median, zip(*([seconds(one) for one in commands] for _ in range(15)), strict=True))
    print(f"--help {ours * 1000:.0f} ms, the imports {floor * 1000:.0f} ms, ratio {ours / floor:.2f}")
