"""The installed pytest as one file, which a sandbox can import whatever its user and its Python."""

import io
import marshal
import re
import zipfile
from collections.abc import Iterator
from functools import cache
from importlib.machinery import SourceFileLoader
from importlib.util import MAGIC_NUMBER, find_spec
from pathlib import Path

from studyhall.core.errors import Unavailable
from studyhall.exams.grading.code.suites.reports import guest_file

NAME = "studyhall_pytest.zip"
_MODULES = ("pytest", "_pytest", "py", "pluggy", "iniconfig", "packaging", "pygments")
_UNUSED = re.compile(
    r"pygments/(?:lexers|styles|formatters)/(?!(?:__init__|_mapping|python|diff|terminal)\.py)"
)
_UNCHECKED = b"\x01" + bytes(11)
"""Bytecode with this header is not compared with its source. Another Python passes over it."""


@cache
def pytest_zip() -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("studyhall_pytest.py", guest_file("pytest_plugin.py"))
        for name, path in _sources():
            archive.writestr(name, path.read_bytes())
            code = SourceFileLoader(name, str(path)).get_code(
                name
            )  # compiled already, if it was ever imported
            archive.writestr(f"{name}c", MAGIC_NUMBER + _UNCHECKED + marshal.dumps(code))
    return data.getvalue()


def _sources() -> Iterator[tuple[str, Path]]:
    for module in _MODULES:
        spec = find_spec(module)
        if spec is None or spec.origin is None:
            raise Unavailable("exams.suite_no_pytest", name=module)
        origin = Path(spec.origin)
        top = origin.parent if spec.submodule_search_locations else origin
        for path in sorted(top.rglob("*.py")) if top.is_dir() else [top]:
            if not _UNUSED.match(name := path.relative_to(top.parent).as_posix()):
                yield name, path
