import os
import zipfile

import pytest

from studyhall.core.errors import NotFound, Refused, Unavailable
from studyhall.sandbox import Case, Limits, Program, Sandbox, SandboxSettings
from studyhall.sandbox.libraries import wheels
from studyhall.sandbox.libraries.changes import add_libraries, remove_libraries
from studyhall.sandbox.libraries.store import LibrarySet
from tests.support.programs import require

HEAVY = "import base, time\ntime.sleep(0.4)\nROWS = b'x' * (48 << 20)\nprint('loaded')"
LIBRARIES = {"base": ("VALUE = 7", ""), "heavy": (HEAVY, "base"), "light": ("", ""), "broken": ("1 / 0", "")}
LISTED = LibrarySet(
    folder="set-1", python="another", asked={"np": "np>=2"}, versions={"np": "2"}, modules={"np", "plots"}
)


@pytest.fixture
def index(tmp_path, monkeypatch):
    for name, (source, needs) in LIBRARIES.items():
        about = f"{name}-1.0.dist-info"
        files = {
            f"{name}/__init__.py": source,
            f"{about}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n"
            + (needs and f"Requires-Dist: {needs}\n"),
            f"{about}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        }
        files[f"{about}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{about}/RECORD"])
        with zipfile.ZipFile(tmp_path / f"{name}-1.0-py3-none-any.whl", "w") as wheel:
            for path, text in files.items():
                wheel.writestr(path, text)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    for name, value in {
        "PIP_NO_INDEX": 1,
        "UV_OFFLINE": 1,
        "PIP_FIND_LINKS": tmp_path,
        "UV_FIND_LINKS": tmp_path,
    }.items():
        monkeypatch.setenv(name, str(value))


def test_a_running_sandbox_follows_what_is_added_and_removed(index):
    require("bwrap")
    running = Sandbox()

    def run(source):
        return running.run(Program("python", source), [Case()], Limits(0.3, 32)).runs[0]

    assert "No module named 'heavy'" in run("import heavy").stderr
    mask = os.umask(0o077)
    try:
        added = add_libraries(Sandbox(), ["Heavy", "light==1.0"])
    finally:
        os.umask(mask)
    assert (set(added.asked), set(added.versions)) == ({"heavy", "light"}, {"base", "heavy", "light"})
    # The import alone is over both of the program's limits.
    used = run("import heavy, os\nprint(heavy.base.VALUE, os.access(heavy.__file__, os.W_OK))")
    assert (used.ending, used.stdout) == ("finished", "7 False\n"), used.stderr
    assert "heavy 1.0, light 1.0" in running.check_libraries().detail.render("en")

    with pytest.raises(Refused, match=r"broken cannot be imported.*ZeroDivisionError"):
        add_libraries(running, ["broken"])
    with pytest.raises(NotFound, match="base"):
        remove_libraries(running.libraries, ["light", "base"])
    assert running.libraries.current() == added

    assert set(remove_libraries(running.libraries, ["light"]).versions) == {"base", "heavy"}
    assert "No module named 'light'" in run("import heavy, light").stderr
    assert remove_libraries(running.libraries, ["heavy"]).versions == {}
    assert "No module named 'base'" in run("import base").stderr
    assert len(list(running.libraries.root.glob("set-*"))) == 2


@pytest.mark.parametrize("asked", ["-e.", "./numpy", "numpy @ file:///a", "numpy.tar.gz", "a; b", ""])
def test_only_a_name_and_versions_reach_the_installer(asked):
    with pytest.raises(Refused):
        wheels.checked(asked)


def test_the_modules_to_load_ahead_are_read_from_the_imports():
    source = """
import os, np.linalg as la, np._own
from plots import (
    bars as b, lines)
from np import *"""
    assert LISTED.imported_by([source]) == ["np.linalg", "plots", "plots.bars", "plots.lines", "np"]


def test_libraries_that_programs_cannot_use_are_reported_and_stop_no_program(sandbox):
    chosen = Sandbox(SandboxSettings(sandbox=type(sandbox.engine()).__name__.lower()))
    (chosen.libraries.root / LISTED.folder).mkdir(parents=True)
    for record, state, words in [
        (LISTED.model_dump_json(), "limited", ("libraries add 'np>=2'", "not available in WebAssembly")),
        ("{", "broken", ("add them again",)),
    ]:
        chosen.libraries.record.write_text(record)
        check = chosen.check_libraries()
        assert check.state == state and any(one in check.detail.render("en") for one in words)
        assert chosen.run(Program("python", "print(1)"), [Case()]).runs[0].stdout == "1\n"


def test_nothing_is_installed_with_no_sandbox():
    with pytest.raises(Unavailable):
        add_libraries(Sandbox(SandboxSettings(sandbox="off")), ["numpy"])
