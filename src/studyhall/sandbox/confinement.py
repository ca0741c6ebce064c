"""The `bwrap` command line: new namespaces, no network, and a few of the host's folders, read-only."""

import os
import stat
import sys
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from studyhall.core.errors import Unavailable
from studyhall.sandbox.toolchains import folders_of

# Root is exempt from the limit on processes, so it is given up before the sandbox is made. Popen's own
# `user` would fork the whole server, which hangs in OpenBLAS if another thread is multiplying matrices.
GIVE_UP_ROOT = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
SYSTEM_PATHS = [
    *("/usr/bin", "/usr/lib", "/usr/lib64", "/bin", "/lib", "/lib64"),
    *("/etc/ld.so.cache", "/etc/alternatives"),
]
ALLOWED_LIBRARIES = "/libraries"
ROOM_STEP = 1 << 24


class Confinement:
    def __init__(self, bwrap: Path, usage: str, python: Path) -> None:
        self._bwrap = bwrap
        self._usage = usage
        self._python = python
        self._is_root = sys.platform == "linux" and os.geteuid() == 0
        self._known = lru_cache(64)(self._command)

    def command(
        self, toolchain: Sequence[Path], libraries: Sequence[Path], allowed: Path | None, room: int
    ) -> tuple[str, ...]:
        """Up to the program that it starts. `allowed` is the admin's libraries, and `room` is for files."""
        for path in libraries:
            if not os.access(path, os.R_OK) or (self._is_root and not path.stat().st_mode & stat.S_IROTH):
                raise Unavailable("sandbox.closed_library", path=str(path))
        return self._known((*toolchain, *libraries), allowed, room - room % -ROOM_STEP)

    def _command(self, extras: tuple[Path, ...], allowed: Path | None, room: int) -> tuple[str, ...]:
        command = [str(self._bwrap), "--unshare-all", "--unshare-user", "--die-with-parent", "--new-session"]
        command += ["--as-pid-1", "--cap-drop", "ALL", "--hostname", "sandbox"]
        if "--disable-userns" in self._usage:
            command.append("--disable-userns")
        paths = _outermost([*map(Path, SYSTEM_PATHS), *folders_of(self._python), *extras])
        for path in paths:
            is_link = path.is_symlink() and str(path) in SYSTEM_PATHS
            command += ["--symlink", str(path.readlink())] if is_link else ["--ro-bind", str(path.resolve())]
            command.append(str(path))
        if allowed:
            command += ["--ro-bind", str(allowed.resolve()), ALLOWED_LIBRARIES]
        for device in ("/dev/null", "/dev/zero", "/dev/urandom", "/dev/random"):
            command += ["--dev-bind", device, device]
        for number, name in enumerate(("stdin", "stdout", "stderr")):
            command += ["--symlink", f"/proc/self/fd/{number}", f"/dev/{name}"]
        command += ["--symlink", "/scratch", "/dev/shm", "--proc", "/proc"]
        if "--size" in self._usage:  # older releases rely on the supervisor's watch alone
            command += ["--size", str(room)]
        command += ["--tmpfs", "/scratch"]
        if not any(path.is_relative_to("/tmp") for path in paths):
            command += ["--symlink", "/scratch", "/tmp"]
        command += ["--remount-ro", "/", "--"]
        if not self._is_root:
            return tuple(command)
        wanted = [*(path for path in paths if path in extras), *([allowed] if allowed else [])]
        return (*self._opening([path.resolve() for path in wanted]), *GIVE_UP_ROOT, *command)

    def _opening(self, paths: Sequence[Path]) -> list[str]:
        """Lets `nobody` reach what lies below a closed folder, such as root's home.

        In a mount namespace of its own, that folder is replaced by an open one which holds nothing else.
        """
        closed = {path: folder for path in paths if (folder := _first_closed(path))}
        if not closed:
            return []
        command = [str(self._bwrap), "--dev-bind", "/", "/"]
        for folder in sorted(set(closed.values())):
            command += ["--tmpfs", str(folder)]
        for path in closed:
            command += ["--dir", str(path.parent), "--ro-bind", str(path), str(path)]
        return [*command, "--"]


def _first_closed(path: Path) -> Path | None:
    return next((one for one in reversed(path.parents) if not one.stat().st_mode & stat.S_IXOTH), None)


def _outermost(paths: Sequence[Path]) -> list[Path]:
    found: list[Path] = []
    for path in sorted(set(paths)):
        if not (found and path.is_relative_to(found[-1])) and path.exists():
            found.append(path)
    return found
