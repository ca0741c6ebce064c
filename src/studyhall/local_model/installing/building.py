"""The slow part of an installation, which runs in a child process."""

import shutil
from pathlib import Path

from studyhall.core.errors import Refused, Unavailable
from studyhall.local_model.folder import ModelFolder, store
from studyhall.local_model.installing.progress import InstallPlan, InstallProgress, OnProgress
from studyhall.local_model.priority import give_way


def build(model: str, downloads: Path, target: ModelFolder, progress: OnProgress) -> None:
    """What has been fetched stays in `downloads`, for another try."""
    give_way()
    try:
        _build(model, downloads, target, progress)
    except ValueError as error:
        raise Refused("local_model.unsupported", model=model, cause=str(error)) from error
    except OSError as error:
        raise Unavailable("local_model.file_failure", cause=str(error)) from error


def _build(model: str, downloads: Path, target: ModelFolder, progress: OnProgress) -> None:
    # The parent imports this module only to name the task.
    from studyhall.local_model.installing.checkpoint import read_checkpoint
    from studyhall.local_model.installing.convert import convert
    from studyhall.local_model.installing.room import check_room
    from studyhall.local_model.installing.sources import open_source
    from studyhall.local_model.installing.tensors import TensorFiles

    source = open_source(model, downloads)
    checkpoint = read_checkpoint(source)
    record = checkpoint.record
    sizes = {file: source.to_download(file) for file in checkpoint.weight_files}
    here = {file: done for file, (done, _) in sizes.items()}
    total = sum(size for _, size in sizes.values())
    check_room(target.path.parent, to_download=total - sum(here.values()), weight_bytes=record.weight_bytes)
    plan = InstallPlan(record.name, record.licence, total, record.weight_bytes)

    def fetch(file: str) -> Path:
        def arrived(count: int) -> None:
            here[file] = count
            progress(InstallProgress(plan, "downloading", sum(here.values()), total))

        arrived(here[file])
        return source.get(file, arrived)

    def converted(count: int) -> None:
        progress(InstallProgress(plan, "converting", count, record.weight_bytes))

    tensors = TensorFiles([fetch(file) for file in checkpoint.weight_files])
    convert(checkpoint.config, tensors, target.path, converted)
    shutil.copyfile(checkpoint.tokenizer, target.tokenizer)
    store(target.record_file, record)
    progress(InstallProgress(plan, "measuring", 0, 0))
