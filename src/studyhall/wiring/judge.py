"""Builds the judge of free-text answers."""

from typing import TYPE_CHECKING

from studyhall.evidence import Judge

if TYPE_CHECKING:
    from studyhall.wiring import Services


def build(services: "Services") -> Judge:
    return Judge(services.encoder, services.gateway)
