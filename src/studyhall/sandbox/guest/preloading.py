"""Imports what a program imports once, before any of it runs, so that no case pays for that."""

import gc
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

assert sys.platform == "linux"

ONE_THREAD = ("OMP", "OPENBLAS", "MKL", "NUMEXPR", "NUMBA", "RAYON")
BLAS_BUFFER_BYTES = 256 << 20
"""OpenBLAS reserves these at its first product, and touches few."""


def preload(request: "dict[str, Any]") -> "tuple[int, int]":
    """Gives the resident and the reserved bytes that the libraries take, which are not the program's."""
    os.environ.update({f"{name}_NUM_THREADS": "1" for name in ONE_THREAD})
    os.environ.update(POLARS_MAX_THREADS="1", MPLBACKEND="Agg", HOME="/scratch")
    sys.path.append(request["allowed_libraries"])
    if not request["preload"]:
        return 0, 0
    before = _sizes()
    channel = [os.dup(number) for number in range(3)]
    nowhere = os.open(os.devnull, os.O_RDWR)
    for number in range(3):
        os.dup2(nowhere, number)
    gc.disable()
    for name in request["preload"]:
        try:  # noqa: SIM105
            __import__(name)
        except BaseException:  # the program will meet it for itself
            pass
    gc.freeze()
    gc.enable()
    sys.stdout.flush()
    sys.stderr.flush()
    for number, saved in enumerate(channel):
        os.dup2(saved, number)
        os.close(saved)
    os.close(nowhere)
    resident, reserved = (now - then for now, then in zip(_sizes(), before))  # noqa: B905
    return resident, reserved + BLAS_BUFFER_BYTES


def preload_standard(names: "list[str]") -> None:
    for name in names:
        try:  # noqa: SIM105
            __import__(name)
        except ImportError:
            pass
    if names:
        gc.freeze()


def reseed() -> None:
    """Python's own generator does so after a fork."""
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()


def _sizes() -> "tuple[int, int]":
    with open("/proc/self/statm", "rb") as file:  # noqa: PTH123
        pages = [int(number) * os.sysconf("SC_PAGE_SIZE") for number in file.read().split()]
    return pages[1], pages[5]
