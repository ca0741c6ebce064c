"""The files that a paper names by path, read from its folder or zip into the paper."""

import posixpath
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from studyhall.core.errors import Refused, TooLarge
from studyhall.documents import decode_text
from studyhall.exams.papers.checker import respell_checker
from studyhall.exams.papers.data_references import PACKAGE_BYTES
from studyhall.exams.papers.program_files import as_binary
from studyhall.exams.papers.program_parts import SUFFIX_LANGUAGES

_SOURCE_PATH = re.compile(r"[\w./\\-]{1,200}\.(py|c|cc|cpp|java|js|mjs|sql)")
_CONTENT_FIELDS = ("text", "content", "source", "code")

Beside = Callable[[str], bytes | None]
"""The file at a path below the paper's own, if there is one."""


def in_folder(folder: Path) -> Beside:
    def read(name: str) -> bytes | None:
        path = (folder / name).resolve()
        if not (path.is_relative_to(folder.resolve()) and path.is_file()):
            return None
        if path.stat().st_size > PACKAGE_BYTES:
            raise too_much_data(name)
        return path.read_bytes()

    return read


def too_much_data(name: str) -> TooLarge:
    return TooLarge("exams.paper_too_much_data", name=name, limit=PACKAGE_BYTES // 2**20)


@dataclass
class NamedFiles:
    paper_name: str
    beside: Beside | None
    size: int = field(default=0, init=False)

    def read_into(self, question: dict[str, Any]) -> None:
        """What has no known shape is left for the model to refuse."""
        where = str(question.get("id"))
        for name in ("test_files", "files"):
            if name in question:
                question[name] = self._files(question[name], where)
        for name in ("solution", "starter", "setup"):
            if _path_in(question.get(name)):
                question[name] = self._text(question[name].strip(), where)
        checker = question.get("checker")
        if isinstance(checker, dict) and (path := _path_in(checker.get("source"))):
            read = {
                "language": SUFFIX_LANGUAGES[f".{path[1]}"],
                "source": self._text(path[0], where),
            }
            question["checker"] = respell_checker(checker | read)
        tests = question.get("tests")
        for test in tests if isinstance(tests, list) else ():
            for name in ("input", "output") if isinstance(test, dict) else ():
                if isinstance(test.get(f"{name}_file"), str) and name not in test:
                    test[name] = self._text(test.pop(f"{name}_file"), where)

    def _files(self, value: Any, where: str) -> Any:
        """A mapping of names to texts, from one path, a list of them, or a list of named texts."""
        items = [value] if isinstance(value, str) else value
        if not isinstance(items, list):
            return value
        files: dict[str, Any] = {}
        for item in items:
            named = self._file(item, where)
            if named is None:
                return value
            if named[0] in files:
                raise Refused("exams.paper_file_twice", name=self.paper_name, id=where, path=named[0])
            files[named[0]] = named[1]
        return files

    def _file(self, item: Any, where: str) -> tuple[str, Any] | None:
        if isinstance(item, str):
            item = {"path": item}
        if not isinstance(item, Mapping):
            return None
        content = next((item[name] for name in _CONTENT_FIELDS if name in item), None)
        name, path = item.get("name") or item.get("path"), item.get("path")
        if not isinstance(name, str) or item.keys() - {"name", "path", *_CONTENT_FIELDS}:
            return None
        if content is None:
            data = self._bytes(str(path or name), where)
            try:
                content = decode_text(name, data)
            except Refused:
                content = as_binary(data)
        return _plain(name), content

    def _text(self, path: str, where: str) -> str:
        return decode_text(path, self._bytes(path, where))

    def _bytes(self, path: str, where: str) -> bytes:
        is_path = len(path) < 250 and path.isprintable()
        data = self.beside(_plain(path)) if self.beside and is_path else None
        if data is None:
            key = "exams.paper_file_missing" if self.beside else "exams.paper_file_not_sent"
            raise Refused(key, name=self.paper_name, id=where, path=path[:80])
        self.size += len(data)
        if self.size > PACKAGE_BYTES:
            raise too_much_data(self.paper_name)
        return data


def _path_in(value: object) -> re.Match[str] | None:
    """No program is one word that ends like a source file's name."""
    return _SOURCE_PATH.fullmatch(value.strip()) if isinstance(value, str) else None


def _plain(path: str) -> str:
    return posixpath.normpath(path.strip().replace("\\", "/"))
