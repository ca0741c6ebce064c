"""The files of a work folder: whether they can be written together, and the form in which they travel."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import PurePosixPath

LONGEST_NAME_BYTES = 255
LONGEST_PATH_BYTES = 3000


def folders_in(paths: Iterable[str]) -> set[str]:
    return {str(folder) for path in paths for folder in PurePosixPath(path).parents} - {"."}


def fault_in_names(paths: Collection[str]) -> str | None:
    """In the manner of a compiler's message."""
    for path in paths:
        spelt = path.encode(errors="replace")
        if (
            not path.isprintable()
            or path.startswith(("-", "@"))  # which a compiler takes for options
            or len(spelt) > LONGEST_PATH_BYTES
            or any(part in (b"", b".", b"..") or len(part) > LONGEST_NAME_BYTES for part in spelt.split(b"/"))
        ):
            return f"{path[:80]!r}: error: a file cannot have this name"
    clashes = sorted(folders_in(paths).intersection(paths))
    return f"{clashes[0]}: error: a file and a folder both have this name" if clashes else None


def free_name(wanted: str, paths: Collection[str]) -> str:
    """For a file or folder of our own, beside these."""
    taken = {path.partition("/")[0] for path in paths}
    while wanted in taken:
        wanted = f"_{wanted}"
    return wanted


def archive(files: Mapping[str, bytes]) -> bytes:
    """What `guest.work_folder.unpack` reads."""
    parts: list[bytes] = []
    for path, data in files.items():
        name = path.encode()
        parts += [len(name).to_bytes(8, "big"), len(data).to_bytes(8, "big"), name, data]
    return b"".join(parts)
