"""The `studyhall` command."""

import os


def main() -> None:
    # Our matrices are small, and OpenBLAS's spare threads spin while they wait, taking CPU from requests.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from studyhall.cli.app import run

    run()
