"""Installs wheels into a folder for another Python, and takes them out again."""

import importlib.util
import os
import re
import shutil
import subprocess
from collections.abc import Collection, Mapping, Sequence
from importlib.metadata import Distribution, distributions
from pathlib import Path

from studyhall.core.errors import Refused, Unavailable

DEBIAN_WHEELS = Path("/usr/share/python-wheels")
_VERSION = r"(?:[=!~<>]=|[<>]) *[\w.*+!]+"
_ASKED = re.compile(rf"[A-Za-z0-9][\w.-]*(?:\[[\w,.-]+\])?(?: *{_VERSION}(?: *, *{_VERSION})*)?", re.ASCII)


def name_of(requirement: str) -> str:
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement, maxsplit=1)[0]).lower()


def checked(requirement: str) -> str:
    """An address, a path or an option could bring source code, which would be built outside the sandbox."""
    if not _ASKED.fullmatch(requirement) or requirement.endswith((".whl", ".zip", ".tar", ".gz", ".tgz")):
        raise Refused("sandbox.library_name", name=requirement[:80])
    return requirement


def installer(python: Path) -> list[str]:
    """Studyhall's own environment often has no pip, but nearly every Python carries a wheel of it."""
    places = [Path(pip.origin).parent] if (pip := importlib.util.find_spec("pip")) and pip.origin else []
    folders = [DEBIAN_WHEELS]
    if (ensurepip := importlib.util.find_spec("ensurepip")) and ensurepip.origin:
        folders.insert(0, Path(ensurepip.origin).with_name("_bundled"))
    places += [wheel / "pip" for folder in folders for wheel in sorted(folder.glob("pip-*.whl"))]
    for place in places:
        command = [str(python), "-I", str(place)]
        if subprocess.run([*command, "--version"], capture_output=True, check=False).returncode == 0:
            return [*command, "install", "--disable-pip-version-check", "--no-input", "--compile"]
    if uv := shutil.which("uv"):
        return [uv, "pip", "install", "--python", str(python), "--compile-bytecode", "--link-mode", "copy"]
    raise Unavailable("sandbox.no_installer")


def install(python: Path, requirements: Sequence[str], target: Path) -> None:
    command = [
        *installer(python),
        "--quiet",
        "--only-binary",
        ":all:",
        "--target",
        str(target),
        *requirements,
    ]
    done = subprocess.run(
        command,
        cwd=target,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    if done.returncode:
        raise Refused("sandbox.install_failed", cause=(done.stderr or done.stdout).strip()[-600:])
    shutil.rmtree(target / "bin", ignore_errors=True)
    for path in (target, *target.rglob("*")):  # whatever the admin's umask, the sandbox's user reads them
        if not path.is_symlink():
            path.chmod(0o755 if path.is_dir() or os.access(path, os.X_OK) else 0o644)


def installed(folder: Path) -> dict[str, Distribution]:
    return {name_of(one.name): one for one in distributions(path=[str(folder)])}


def modules_of(library: Distribution) -> set[str]:
    code = (file for file in library.files or () if file.suffix in (".py", ".so"))
    tops = (file.parts[0] if file.parent.parts else file.name.partition(".")[0] for file in code)
    return {name for name in tops if name.isidentifier() and not name.startswith("_") and name != "bin"}


def needed(libraries: Mapping[str, Distribution], asked: Collection[str]) -> set[str]:
    """These requirements, and what they require in turn. In doubt, a library is needed."""
    waiting, seen = list(asked), set(asked)
    for requirement in waiting:
        library = libraries.get(name_of(requirement))
        for other in (library and library.requires) or ():
            if other not in seen and ("[" in requirement or not re.search(r"\bextra *==", other)):
                seen.add(other)
                waiting.append(other)
    return set(map(name_of, seen)) & set(libraries)


def copy_only(source: Path, names: Collection[str], target: Path) -> None:
    """The files keep their times, by which Python knows that their bytecode is good."""
    libraries = installed(source)
    files = {Path(file) for name in names for file in libraries[name].files or () if ".." not in file.parts}
    sources = {file.with_suffix("") for file in files if file.suffix == ".py"}

    def is_kept(path: Path) -> bool:
        is_bytecode = path.parent.name == "__pycache__"
        return path in files or (is_bytecode and path.parent.parent / path.name.partition(".")[0] in sources)

    for path in source.rglob("*"):
        if path.is_file() and is_kept(inner := path.relative_to(source)):
            (target / inner).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(path, target / inner)
    for folder in (target, *target.rglob("*")):
        if folder.is_dir():
            folder.chmod(0o755)
