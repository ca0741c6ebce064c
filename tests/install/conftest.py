"""Studyhall installed outside the checkout, on two machines that each lack something."""

import socket
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support.programs import require

CHECKOUT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Install:
    folder: Path
    environment: dict[str, str]
    has_encoder: bool
    sandbox: str

    @property
    def python(self):
        return self.folder / "bin" / "python"

    @property
    def command(self):
        return self.folder / "bin" / "studyhall"

    @property
    def package(self):
        [found] = self.folder.glob("lib/*/site-packages/studyhall")
        return found


def uv(*arguments):
    subprocess.run([require("uv"), "--quiet", *map(str, arguments)], check=True)


def install(folder, python, *requirements):
    """The lock only pins versions here, so a dependency that the package forgot is missed."""
    uv("venv", "--python", python, folder)
    uv("pip", "install", "--python", folder, "--constraints", CHECKOUT / "requirements.lock", *requirements)


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    """Built from the source archive, which is thereby checked too."""
    folder = tmp_path_factory.mktemp("dist")
    uv("build", "--python", sys.executable, "--out-dir", folder, CHECKOUT)
    [built] = folder.glob("*.whl")
    return built


@pytest.fixture(scope="session")
def wheel_with_no_hub(wheel, tmp_path_factory):
    require("bwrap")
    folder = tmp_path_factory.mktemp("wheel")
    install(folder / "venv", sys.executable, wheel)
    with socket.socket() as hub:
        hub.bind(("127.0.0.1", 0))  # and never listens, so it refuses
        environment = {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.getsockname()[1]}",
            "XDG_CACHE_HOME": str(folder / "cache"),
        }
        yield Install(folder / "venv", environment, has_encoder=False, sandbox="bubblewrap")


@pytest.fixture(scope="session")
def git_with_no_bubblewrap(tmp_path_factory):
    """The last commit, on Python 3.13, with no other program on the PATH."""
    require("git")
    folder = tmp_path_factory.mktemp("git")
    install(folder, require("python3.13"), f"studyhall @ git+{CHECKOUT.as_uri()}")
    return Install(folder, {"PATH": str(folder / "bin")}, has_encoder=True, sandbox="WebAssembly")


@pytest.fixture(params=["wheel_with_no_hub", "git_with_no_bubblewrap"])
def installed(request, monkeypatch):
    chosen = request.getfixturevalue(request.param)
    for name in ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE", "VIRTUAL_ENV"):
        monkeypatch.delenv(name, raising=False)
    for name, value in chosen.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("tests.support.commands.STUDYHALL", str(chosen.command))
    return chosen
