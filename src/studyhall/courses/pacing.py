"""Keeps work on thousands of accounts from slowing the requests that share its process."""

import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")

PART_SIZE = 50
_REST_PER_WORK = 5


def in_parts(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    """Rests after each part, for five times the processor time that it took.

    A request gives up the GIL at every query, and beside a busy thread waits milliseconds to get it back.
    """
    for start in range(0, len(items), PART_SIZE):
        began = time.thread_time()
        yield items[start : start + PART_SIZE]
        if start + PART_SIZE < len(items):
            time.sleep((time.thread_time() - began) * _REST_PER_WORK)
