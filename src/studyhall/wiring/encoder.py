"""Builds `services.encoder`."""

from typing import TYPE_CHECKING

from studyhall.encoder import Encoder, load_encoder

if TYPE_CHECKING:
    from studyhall.wiring import Services


def build(services: "Services") -> Encoder | None:
    return load_encoder()
