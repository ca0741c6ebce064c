"""Keeps what the compiler made of reusable programs.

A build is taken from a new sandbox before anything has run there, and its key is all that went into it. So
no input that the program is later given can change it, and no other program can take its place.
"""

import hashlib
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cachetools import LRUCache

from studyhall.sandbox.channel import Channel
from studyhall.sandbox.runs import MEGABYTE, Run

KEPT_BYTES = 128 * MEGABYTE
LARGEST_BUILD = 32 * MEGABYTE
LOCKS = 64


@dataclass(frozen=True)
class _Built:
    run: Run
    archive: bytes
    """Only a guest reads it."""

    def size(self) -> int:
        return len(self.archive) + len(self.run.stdout) + len(self.run.stderr) + 1024


class Builds:
    def __init__(self) -> None:
        self._kept = LRUCache[bytes, _Built](KEPT_BYTES, _Built.size)
        self._looking = threading.Lock()
        self._building = [threading.Lock() for _ in range(LOCKS)]

    def load(self, channel: Channel, request: Mapping[str, Any]) -> Run:
        """Leaves the guest as the compile request would, and gives the compiler's run."""
        key = hashlib.sha256(repr(request["argv"]).encode() + request["attached"]["files"]).digest()
        with self._building[key[0] % LOCKS]:  # the others wait for the first to compile it
            with self._looking:
                built = self._kept.get(key)
            if built is None:
                run, archive = channel.exchange({**request, "archive_bytes": LARGEST_BUILD})
                if archive is not None and run.ending in ("finished", "crashed") and run.status >= 0:
                    with self._looking:
                        self._kept[key] = _Built(run, archive)
                return run
        channel.ask({**request, "attached": {"files": built.archive}})
        return built.run
