"""Where a checkpoint's files come from: a folder, or the hub by a download that can be resumed."""

import hashlib
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from huggingface_hub import constants, try_to_load_from_cache
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from huggingface_hub.file_download import http_get
from huggingface_hub.utils import build_hf_headers, disable_progress_bars  # type: ignore[attr-defined]

from studyhall.core.errors import NotFound, StudyhallError, Unavailable
from studyhall.core.model_hub import HubModel, cause_of
from studyhall.local_model.settings import DEFAULT_MODEL, DEFAULT_REVISION

_SHA256_DIGITS = 64


class CheckpointSource(Protocol):
    @property
    def name(self) -> str: ...

    def has(self, file: str) -> bool: ...

    def to_download(self, file: str) -> tuple[int, int]:
        """How many of its bytes are here already, of how many. Both are 0 if it needs no download."""

    def get(self, file: str, progress: Callable[[int], None] = ...) -> Path:
        """`progress` is told how many of its bytes are here."""


def open_source(model: str, downloads: Path) -> CheckpointSource:
    folder = Path(model).expanduser()
    if (folder / "config.json").is_file():
        return FolderSource(folder.resolve())
    if folder.is_dir() or folder.is_absolute() or model.startswith((".", "~")):
        raise NotFound("local_model.no_folder", folder=str(folder))
    return HubSource(model, downloads)


@dataclass(frozen=True)
class FolderSource:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    def has(self, file: str) -> bool:
        return (self.folder / file).is_file()

    def to_download(self, file: str) -> tuple[int, int]:
        return 0, 0

    def get(self, file: str, progress: Callable[[int], None] = lambda _: None) -> Path:
        return self.folder / file


class _ReportingFile(io.BufferedWriter):
    def __init__(self, path: Path, progress: Callable[[int], None]) -> None:
        super().__init__(io.FileIO(path, "a"))
        self._progress = progress

    def write(self, data: Any, /) -> int:
        count = super().write(data)
        self._progress(self.tell())
        return count


class HubSource:
    """`hf_hub_download` drops a partial file when it is stopped, and 5 GB is too much to fetch twice."""

    def __init__(self, name: str, downloads: Path) -> None:
        self.name, self._downloads = name, downloads
        self._hub = HubModel(name, DEFAULT_REVISION if name == DEFAULT_MODEL else None)
        with self._explained():
            try:
                commit = self._hub.describe("config.json").commit_hash
            except HFValidationError:
                raise NotFound("local_model.no_model", model=name) from None
            except HfHubHTTPError as error:
                if error.response.status_code in (401, 403, 404):
                    raise NotFound("local_model.no_model", model=name) from None
                raise
        self._hub.revision = self._hub.revision or commit  # so that all files are of one version

    def has(self, file: str) -> bool:
        with self._explained():
            return self._hub.has(file)

    def to_download(self, file: str) -> tuple[int, int]:
        if self._cached(file):
            return 0, 0
        path, size, _ = self._place(file)
        return min(path.stat().st_size, size) if path.exists() else 0, size

    def get(self, file: str, progress: Callable[[int], None] = lambda _: None) -> Path:
        if cached := self._cached(file):
            return cached
        path, size, etag = self._place(file)
        path.parent.mkdir(parents=True, exist_ok=True)
        disable_progress_bars()
        constants.DOWNLOAD_CHUNK_SIZE = 2**20  # a tenth of the usual, for progress on a slow line
        with _ReportingFile(path, progress) as partial, self._explained():
            if not 0 < partial.tell() <= size:
                partial.truncate(partial.seek(0))
            http_get(
                self._hub.url(file),
                partial,
                resume_size=partial.tell(),
                headers=build_hf_headers(user_agent="studyhall"),
                expected_size=size or None,
            )
        if len(etag) == _SHA256_DIGITS and _digest(path) != etag:  # a large file's etag is its digest
            path.unlink()
            raise Unavailable("local_model.damaged_download", file=file)
        return path

    def _cached(self, file: str) -> Path | None:
        """Other programs may have fetched it."""
        found = try_to_load_from_cache(self.name, file, revision=self._hub.revision)
        return Path(found) if isinstance(found, str) else None

    def _place(self, file: str) -> tuple[Path, int, str]:
        """With its size and etag. A part of one version is never continued with another."""
        with self._explained():
            found = self._hub.describe(file)
        version = hashlib.sha256(f"{self.name} {found.etag} {found.size}".encode()).hexdigest()[:16]
        return self._downloads / version / file, found.size or 0, found.etag or ""

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except StudyhallError:
            raise
        except Exception as error:
            raise Unavailable("local_model.no_download", model=self.name, cause=cause_of(error)) from error


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
