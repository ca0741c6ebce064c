"""A small real chat model, installed once for the user, and the processes that hold one."""

from contextlib import suppress

import psutil
from filelock import FileLock
from platformdirs import user_cache_path

from studyhall.core.errors import StudyhallError
from studyhall.local_model.folder import ModelFolder, store
from studyhall.local_model.service import LocalModel
from studyhall.local_model.settings import LocalModelSettings
from studyhall.local_model.speed import ModelSpeed, this_machine
from tests.support.programs import missing
from tests.support.school import run

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def small_model_folder():
    """Not where the developer's own model is."""
    root = user_cache_path("studyhall") / "test-chat-model"
    settings = LocalModelSettings(local_model=True, local_model_dir=root, local_model_threads=1)
    root.mkdir(parents=True, exist_ok=True)
    with FileLock(root / "tests.lock"):
        try:
            run(LocalModel(settings).install(SMALL_MODEL, lambda _: None))
        except StudyhallError as error:
            missing(str(error))
    return ModelFolder(root / "installed")


def own_folder():
    return ModelFolder(LocalModelSettings().local_model_dir / "installed")


def put_in_place(source):
    """As if this test had installed it, on a slow machine."""
    own_folder().path.mkdir(parents=True)
    for file in source.path.iterdir():
        if file.suffix != ".lock" and file != source.door_file:
            (own_folder().path / file.name).symlink_to(file)
    set_speed(reads=50, writes=3.5)


def set_speed(*, reads, writes, threads=1):
    store(own_folder().speed_file, ModelSpeed(machine=this_machine(threads), reads=reads, writes=writes))


def model_processes():
    """Those on this test's own folder."""
    found = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if str(own_folder().path) in "".join(process.cmdline()[-1:]):
                found.append(process)
    return found
