"""Gives freed memory back to the system. After loading a model, glibc would keep hundreds of megabytes."""

import ctypes
import sys


def give_back_freed_memory() -> None:
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
