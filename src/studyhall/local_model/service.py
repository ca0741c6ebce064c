"""The machine's one local model: installing, measuring and removing it, and offering it to the gateway."""

import asyncio
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from studyhall.core.child_processes import ChildProcess
from studyhall.core.errors import Conflict, Unavailable
from studyhall.llm.local import LocalOffer
from studyhall.local_model.folder import ModelFolder, ModelRecord, read_stored, store
from studyhall.local_model.installing.building import build
from studyhall.local_model.installing.progress import OnProgress
from studyhall.local_model.running.host import ModelHost
from studyhall.local_model.running.transport import LocalTransport
from studyhall.local_model.running.wire import Launch, MeasureOrder, SpeedMeasured
from studyhall.local_model.settings import LocalModelSettings
from studyhall.local_model.speed import ModelSpeed, this_machine

_INSTALL_SECONDS = 7 * 24 * 3600
"""A download that has stalled fails by itself."""


@dataclass(frozen=True)
class InstalledModel:
    record: ModelRecord
    speed: ModelSpeed | None
    """None if it was last measured on another machine."""


class LocalModel:
    def __init__(self, settings: LocalModelSettings, cores_of: int | None = None) -> None:
        """The model may use the cores that the process `cores_of` may, or else this one."""
        self.settings, self._cores_of = settings, cores_of or os.getpid()
        self._root = settings.local_model_dir
        self._folder, self._staged = ModelFolder(self._root / "installed"), ModelFolder(self._root / "staged")
        self._downloads = self._root / "downloads"
        self._machine = this_machine(settings.local_model_threads)
        self._host = self._host_of(self._folder)

    def installed(self) -> InstalledModel | None:
        """Even if it is switched off."""
        if (record := self._folder.record()) is None:
            return None
        speed = read_stored(self._folder.speed_file, ModelSpeed)
        return InstalledModel(record, speed if speed and speed.machine == self._machine else None)

    def offer(self) -> LocalOffer | None:
        if not self.settings.local_model or (found := self.installed()) is None:
            return None
        quick = frozenset(found.speed.quick_purposes if found.speed else ())
        return LocalOffer(found.record.name, found.record.context_tokens, quick)

    def transport(self, *, background: bool) -> LocalTransport:
        return LocalTransport(self._host, background)

    def require_switched_on(self) -> None:
        if not self.settings.local_model:
            raise Conflict("local_model.switched_off")

    async def install(self, model: str, progress: OnProgress) -> None:
        """`progress` is called in another thread. A model that is there stays until the new one has run."""
        self.require_switched_on()
        if self._holds(model):
            return
        with self._changing():
            await asyncio.to_thread(_delete, self._staged)
            self._staged.path.mkdir()
            try:
                await self._build(model, progress)
                await self._try_staged()
                await asyncio.to_thread(self._take_staged)
            finally:
                await asyncio.to_thread(_delete, self._staged)

    async def measure(self) -> None:
        await self._measure(self._host, self._folder)

    def remove(self) -> None:
        """With any unfinished download. A process that holds the model sees it gone, and ends."""
        with self._changing():
            _delete(self._folder)
            _delete(self._staged)
            shutil.rmtree(self._downloads, ignore_errors=True)

    def close(self) -> None:
        self._host.close()

    def _holds(self, model: str) -> bool:
        """A folder's files may have changed since."""
        there = self._folder.record()
        return there is not None and there.name == model and not Path(model).is_dir()

    async def _build(self, model: str, progress: OnProgress) -> None:
        child = ChildProcess()
        try:
            await asyncio.to_thread(
                child.run,
                build,
                model,
                self._downloads,
                self._staged,
                seconds=_INSTALL_SECONDS,
                progress=progress,
            )
        except ChildProcessError as error:
            raise Unavailable("local_model.install_crashed", cause=str(error)) from error
        finally:
            await asyncio.to_thread(child.end)

    async def _try_staged(self) -> None:
        trial = self._host_of(self._staged)
        try:
            await self._measure(trial, self._staged)
        finally:
            await asyncio.to_thread(trial.close)

    async def _measure(self, host: ModelHost, folder: ModelFolder) -> None:
        [found] = [event async for event in host.events(MeasureOrder()) if isinstance(event, SpeedMeasured)]
        store(folder.speed_file, ModelSpeed(machine=self._machine, reads=found.reads, writes=found.writes))

    def _take_staged(self) -> None:
        _delete(self._folder)
        self._staged.door_file.unlink(missing_ok=True)  # the trial's process has ended
        self._staged.path.rename(self._folder.path)
        shutil.rmtree(self._downloads, ignore_errors=True)

    def _host_of(self, folder: ModelFolder) -> ModelHost:
        settings = self.settings
        return ModelHost(
            Launch(
                folder=folder.path,
                threads=settings.local_model_threads,
                idle_seconds=settings.local_model_idle,
                cores_of=self._cores_of,
            )
        )

    @contextmanager
    def _changing(self) -> Iterator[None]:
        try:
            self._root.mkdir(parents=True, exist_ok=True)
            with FileLock(self._root / "install.lock", blocking=False):
                yield
        except Timeout:
            raise Conflict("local_model.being_installed") from None
        except OSError as error:
            raise Unavailable("local_model.file_failure", cause=str(error)) from error


def _delete(folder: ModelFolder) -> None:
    folder.record_file.unlink(missing_ok=True)  # first, so that half a model is no model
    if folder.path.exists():
        shutil.rmtree(folder.path)
