"""Chooses the encoder from the settings, and says why when there is none."""

import logging
import threading
from functools import cache

from studyhall.core.errors import Unavailable
from studyhall.core.health import Check
from studyhall.core.messages import Message
from studyhall.encoder.protocols import Encoder, Reranker
from studyhall.encoder.settings import EncoderSettings

logger = logging.getLogger(__name__)
_loading = threading.Lock()


def load_encoder() -> Encoder | None:
    """The process's one encoder, or None if it is switched off or cannot be had: `check_encoder` says why."""
    with _loading:
        found = _encoder(EncoderSettings())
    return None if isinstance(found, Message) else found


def load_reranker() -> Reranker | None:
    settings = EncoderSettings()
    if not settings.reranker_model:
        return None
    with _loading:
        found = _reranker(settings.reranker_model, settings.encoder_threads)
    return None if isinstance(found, Message) else found


def check_encoder() -> Check:
    settings = EncoderSettings()
    with _loading:
        found = _encoder(settings)
        reranker = settings.reranker_model and _reranker(settings.reranker_model, settings.encoder_threads)
    if isinstance(found, Message):
        return Check("encoder", "limited", found)
    if isinstance(reranker, Message):
        return Check("encoder", "limited", reranker)
    try:
        dimensions = found.encode(["Studyhall"]).shape[1]
    except Unavailable as error:
        return Check("encoder", "broken", error.message)
    ready = Message("encoder.ready", {"model": settings.encoder_model, "dimensions": dimensions})
    return Check("encoder", "ok", ready)


@cache
def _encoder(settings: EncoderSettings) -> Encoder | Message:
    if not settings.encoder:
        return Message("encoder.switched_off")
    if settings.encoder_base_url:
        from studyhall.encoder.remote import RemoteEncoder

        key = settings.encoder_api_key.get_secret_value() if settings.encoder_api_key else None
        return RemoteEncoder(settings.encoder_base_url, settings.encoder_model, key)

    from studyhall.encoder.local import LocalEncoder

    try:
        return LocalEncoder(settings.encoder_model, settings.encoder_threads)
    except Unavailable as error:
        logger.warning("%s", error)
        return error.message


@cache
def _reranker(model: str, threads: int) -> Reranker | Message:
    from studyhall.encoder.local import LocalReranker

    try:
        return LocalReranker(model, threads)
    except Unavailable as error:
        logger.warning("%s", error)
        return error.message
