"""Builds the model gateway."""

from typing import TYPE_CHECKING

from studyhall.llm import Gateway, ModelSettings

if TYPE_CHECKING:
    from studyhall.wiring import Services


def build(services: "Services") -> Gateway:
    return Gateway(ModelSettings())
