"""Each model is fetched and converted once for the user, whatever the data folder."""

import hashlib
import logging
import shutil
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from studyhall.core.errors import Unavailable

HEAD_FILE = "head.npz"
_CHECKPOINT = ("config.json", "model.safetensors")
_PROBE_SECONDS = 8

logger = logging.getLogger(__name__)


def converted(model: str, kept_files: Sequence[str]) -> Path:
    """The folder of the converted `model`, with `kept_files` of the original. Its name tells models apart."""
    folder = Path(model).expanduser()
    is_local = folder.is_dir() or folder.is_absolute() or model.startswith(".")
    files = (*kept_files, *_CHECKPOINT)
    try:
        identity = _fingerprint(folder, files) if is_local else model
        target = user_cache_path("studyhall") / "models" / f"{folder.name}-{_digest(identity.encode())}"
        if target.exists():
            return target
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{target}.lock"):
            if not target.exists():
                download = Path(f"{target}.download")
                if not is_local:
                    _download(model, files, download)
                _build(folder if is_local else download, kept_files, target)
                shutil.rmtree(download, ignore_errors=True)
    except OSError as error:
        raise Unavailable("encoder.unreadable", model=model, cause=str(error)) from error
    except (ValueError, KeyError) as error:
        raise Unavailable("encoder.unsupported", model=model, cause=str(error)) from error
    return target


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:8]


def _fingerprint(folder: Path, files: Sequence[str]) -> str:
    """Survives moving the folder, and changes with the weights, without reading all of them."""
    sizes = [(folder / name).stat().st_size for name in files]
    with (folder / "model.safetensors").open("rb") as weights:
        weights.seek(max(0, sizes[-1] - 2**22))
        return f"{sizes}{_digest(weights.read())}"


def _download(model: str, files: Sequence[str], folder: Path) -> None:
    import huggingface_hub as hub

    try:
        # The downloader retries for minutes on a network that drops packets, so ask once first.
        hub.get_hf_file_metadata(hub.hf_hub_url(model, "config.json"), timeout=_PROBE_SECONDS)
        logger.warning("Downloading %s. This happens once.", model)
        for name in files:
            hub.hf_hub_download(model, name, local_dir=folder, user_agent="studyhall")
    except Exception as error:  # the hub's errors share no base with those of its HTTP client
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise Unavailable("encoder.no_download", model=model, cause=cause) from error


def _build(source: Path, kept_files: Sequence[str], target: Path) -> None:
    from studyhall.encoder.convert import convert

    partial = Path(f"{target}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    convert(source, partial)
    for name in kept_files:
        (partial / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(source / name, partial / name)
    partial.rename(target)  # so a folder of that name is always complete
