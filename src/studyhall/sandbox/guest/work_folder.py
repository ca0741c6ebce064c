"""Fills and empties the work folder.

Files and inputs wait in the kernel and not in this process. A program is forked from it, and would be charged
for them as memory, or find another case's input there.
"""

# pathlib is slow to import.
# ruff: noqa: PTH101, PTH103, PTH106, PTH108, PTH120, PTH123
import os
import sys

assert sys.platform == "linux"

SCRATCH = "/scratch"
WORK = "/scratch/work"
FILE_TYPE, PLAIN_FILE = 0o170000, 0o100000
CHUNK_BYTES = 1 << 20


def receive(size: int) -> int:
    """The next bytes from the host, as a file that has no name and takes no room in the folder."""
    held = os.memfd_create("input")
    while size:
        if hasattr(os, "splice"):
            moved = os.splice(0, held, size)
        else:  # Python 3.9
            moved = os.write(held, os.read(0, min(size, CHUNK_BYTES)))
        if not moved:
            raise EOFError
        size -= moved
    return held


def renew_folder() -> None:
    _empty(SCRATCH)
    os.mkdir(WORK)  # noqa: PTH102


def unpack(archive: int) -> None:
    """Each file is the lengths of its name and of its content, and then these."""
    at = 0
    while header := os.pread(archive, 16, at):
        name_size, size = int.from_bytes(header[:8], "big"), int.from_bytes(header[8:], "big")
        name = os.fsdecode(os.pread(archive, name_size, at + 16))
        if "/" in name:
            os.makedirs(os.path.dirname(f"{WORK}/{name}"), exist_ok=True)
        file = os.open(f"{WORK}/{name}", os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o700)
        _copy(archive, at + 16 + name_size, size, file)
        os.close(file)
        at += 16 + name_size + size


def pack() -> int:
    archive = os.memfd_create("files")
    for folder, _, names in os.walk(WORK):
        for name in names:
            with open(f"{folder}/{name}", "rb") as file:
                path, size = os.fsencode(os.path.relpath(file.name, WORK)), os.fstat(file.fileno()).st_size
                os.write(archive, len(path).to_bytes(8, "big") + size.to_bytes(8, "big") + path)
                _copy(file.fileno(), 0, size, archive)
    return archive


def collect(name: str, most: int) -> "bytes | None":
    """Only a plain file is read: a link could lead to this process's own pipes."""
    path = f"{WORK}/{name}"
    try:
        if os.path.realpath(path) == path and os.lstat(path).st_mode & FILE_TYPE == PLAIN_FILE:
            with open(path, "rb") as file:
                return file.read(min(most, os.fstat(file.fileno()).st_size))
    except OSError:
        pass
    return None


def used_bytes() -> int:
    disk = os.statvfs(SCRATCH)
    blocks = disk.f_blocks - disk.f_bfree + disk.f_files - disk.f_ffree  # an empty file costs one too
    return blocks * disk.f_bsize


def _copy(source: int, start: int, size: int, target: int) -> None:
    end = start + size
    while start < end and (moved := os.sendfile(target, source, start, end - start)):
        start += moved


def _empty(folder: str) -> None:
    os.chmod(folder, 0o700)
    for entry in list(os.scandir(folder)):
        if entry.is_dir(follow_symlinks=False):
            _empty(entry.path)
            os.rmdir(entry.path)
        else:
            os.unlink(entry.path)
