"""Fetches an encoder's files."""

import logging
from collections.abc import Sequence
from pathlib import Path

from huggingface_hub import hf_hub_download

from studyhall.core.errors import Unavailable
from studyhall.core.model_hub import HubModel, cause_of
from studyhall.encoder.settings import REVISIONS

logger = logging.getLogger(__name__)


def download(model: str, files: Sequence[str], folder: Path) -> None:
    """Passes over the files that the model does not have."""
    source = HubModel(model, REVISIONS.get(model))
    try:
        source.describe("config.json")
        for name in filter(source.has, files):
            if name.endswith(".safetensors"):
                logger.warning("Downloading %s. This happens once.", model)
            hf_hub_download(
                model,
                name,
                revision=source.revision,
                endpoint=source.endpoint,
                local_dir=folder,
                user_agent="studyhall",
            )
    except Exception as error:
        raise Unavailable("encoder.no_download", model=model, cause=cause_of(error)) from error
