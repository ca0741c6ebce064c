"""Whether this machine has the disk and the memory for a model."""

import shutil
from pathlib import Path

import psutil

from studyhall.core.errors import Refused
from studyhall.local_model.installing.progress import gigabytes

_SPARE_DISK_BYTES = 500_000_000
"""The school's database may be on the same disk."""
_SERVER_BYTES = 1_200_000_000
_MEMORY_PER_WEIGHT = 1.5
"""The weights, the cached prefixes, and the work on one prompt."""
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def check_room(folder: Path, *, to_download: int, weight_bytes: int) -> None:
    needed, there = int(weight_bytes * _MEMORY_PER_WEIGHT) + _SERVER_BYTES, _memory_bytes()
    if there < needed:
        raise Refused("local_model.little_memory", needed=gigabytes(needed), there=gigabytes(there))
    needed, there = to_download + weight_bytes + _SPARE_DISK_BYTES, shutil.disk_usage(folder).free
    if there < needed:
        raise Refused(
            "local_model.little_disk", needed=gigabytes(needed), there=gigabytes(there), folder=str(folder)
        )


def _memory_bytes() -> int:
    limit = _CONTAINER_LIMIT.read_text().strip() if _CONTAINER_LIMIT.exists() else "max"
    total = psutil.virtual_memory().total
    return min(int(limit), total) if limit.isdigit() else total
