"""Builds `services.router`."""

from typing import TYPE_CHECKING

from studyhall.assistant.routing import Router

if TYPE_CHECKING:
    from studyhall.wiring import Services


def build(services: "Services") -> Router:
    return Router(services.encoder, services.gateway)
