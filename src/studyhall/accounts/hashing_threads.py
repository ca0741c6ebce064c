"""The few threads on which a server checks and hashes chosen passwords.

A hash takes 19 MB, which malloc then keeps for the thread that used it, so they are always the same threads.
A request waits for them on the event loop, and leaves the threads that all routes share to other work.
"""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

Result = TypeVar("Result")

THREADS = min(max((os.cpu_count() or 1) // 2, 2), 4)
_threads = ThreadPoolExecutor(THREADS, thread_name_prefix="passwords")


async def on_hashing_thread(work: Callable[[], Result]) -> Result:
    return await asyncio.wrap_future(_threads.submit(copy_context().run, work))
