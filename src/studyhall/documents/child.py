"""The process that `isolation` starts: files come on standard input, and documents go to standard output."""

import logging
import os
import pickle
import signal
import sys
from collections.abc import Callable

from studyhall.core.errors import Refused, StudyhallError
from studyhall.documents import limits


def serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not get among the replies
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each thread's buffers would count against the memory limit
    limit_memory()
    while True:
        try:
            task, name, data, seconds = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        end_after(seconds + 5)
        pickle.dump(_run(task, name, data), replies)
        replies.flush()
        end_after(0)


def _run(task: Callable[[str, bytes], object], name: str, data: bytes) -> object:
    try:
        return task(name, data)
    except StudyhallError as error:
        return error
    except Exception as error:
        logging.getLogger(__name__).warning("Could not read %r: %r", name, error)
        return Refused("documents.too_complex", name=name)


def limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        present, most = resource.getrlimit(resource.RLIMIT_DATA)
        if present == resource.RLIM_INFINITY or present > limits.READ_MEMORY_BYTES:
            resource.setrlimit(resource.RLIMIT_DATA, (limits.READ_MEMORY_BYTES, most))


def end_after(seconds: int) -> None:
    """The parent keeps the time limit. This one ends a hung child whose parent was killed."""
    if sys.platform != "win32":
        signal.alarm(seconds)


if __name__ == "__main__":
    serve()
