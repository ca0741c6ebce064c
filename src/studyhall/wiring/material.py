"""Builds `services.material`."""

from typing import TYPE_CHECKING

from studyhall.knowledge.material import MaterialService

if TYPE_CHECKING:
    from studyhall.wiring import Services


def build(services: "Services") -> MaterialService:
    return MaterialService(services.db, services.jobs, lambda: services.encoder)
