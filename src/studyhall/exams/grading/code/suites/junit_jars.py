"""Finds JUnit on this machine. Studyhall does not bring it."""

import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from studyhall.core.errors import Unavailable
from studyhall.core.health import Check
from studyhall.core.messages import Message
from studyhall.core.settings import Settings

SYSTEM_FOLDER = Path("/usr/share/java")
_NEEDED = {
    "JUnit 4": ("junit4", "hamcrest"),
    "JUnit 5": (
        *(f"junit-jupiter-{part}" for part in ("api", "engine", "params")),
        *(f"junit-platform-{part}" for part in ("commons", "engine", "launcher")),
        *("opentest4j", "apiguardian-api", "univocity-parsers"),
    ),
    "AssertJ": ("assertj-core", "byte-buddy"),
    "Hamcrest": ("hamcrest",),
}
_OWN = {
    "JUnit 4": r"junit-?4|junit-platform-console-standalone",
    "JUnit 5": r"junit-platform-(?:launcher|console-standalone)",
    "AssertJ": r"assertj-core",
    "Hamcrest": r"hamcrest|junit-platform-console-standalone",
}
_PACKAGES = {
    "JUnit 4": "junit4",
    "JUnit 5": "junit5",
    "AssertJ": "libassertj-core-java",
    "Hamcrest": "libhamcrest-java",
}
_USES = {
    "JUnit 4": re.compile(r"\borg\.junit\.(?!jupiter|platform)|\bjunit\.framework\b"),
    "JUnit 5": re.compile(r"\borg\.junit\.(?:jupiter|platform)\b"),
    "AssertJ": re.compile(r"\borg\.assertj\b"),
    "Hamcrest": re.compile(r"\borg\.hamcrest\b"),
}


def own_folder() -> Path:
    return Settings().home / "jars"


def libraries_used(texts: Iterable[str]) -> list[str]:
    whole = "\n".join(texts)
    return [name for name, use in _USES.items() if use.search(whole)]


def jars_for(libraries: Iterable[str]) -> tuple[Path, ...]:
    """All in the school's own folder, and the system's for what that lacks."""
    folder = own_folder()
    own = sorted(folder.glob("*.jar"))
    jars = list(own)
    for name in libraries:
        if not any(re.match(_OWN[name], jar.name) for jar in own):
            system = [SYSTEM_FOLDER / f"{jar}.jar" for jar in _NEEDED[name]]
            if not system[0].exists():
                raise Unavailable(
                    "exams.suite_no_junit", names=name, packages=_PACKAGES[name], folder=str(folder)
                )
            jars += filter(Path.exists, system)
    return tuple(dict.fromkeys(jars))


def check_junit() -> Check:
    missing = []
    for name in ("JUnit 4", "JUnit 5", "AssertJ"):
        try:
            jars_for([name])
        except Unavailable:
            missing.append(name)
    if not missing:
        key = "exams.suite_junit_ready" if shutil.which("javac") else "exams.suite_junit_no_java"
        return Check("junit", "ok" if shutil.which("javac") else "limited", Message(key))
    lacking = {"names": ", ".join(missing), "packages": " ".join(_PACKAGES[name] for name in missing)}
    return Check("junit", "limited", Message("exams.suite_no_junit", lacking | {"folder": str(own_folder())}))
