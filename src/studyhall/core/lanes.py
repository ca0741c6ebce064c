"""Threads for one kind of work, so that a rush of one kind holds up no other."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Lane:
    """Work is done in the order in which it came. What waits holds no thread."""

    def __init__(self, name: str, threads: int) -> None:
        self._threads = ThreadPoolExecutor(threads, thread_name_prefix=name)

    async def run(
        self, work: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        context = copy_context()
        return await asyncio.wrap_future(self._threads.submit(lambda: context.run(work, *args, **kwargs)))


LOOKUPS = Lane("lookups", 2)
"""For small reads that never wait for a lock, such as who is calling.
More threads would only fight over the GIL."""
