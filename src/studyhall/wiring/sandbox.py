from typing import TYPE_CHECKING

from studyhall.sandbox import Sandbox

if TYPE_CHECKING:
    from studyhall.wiring import Services


def build(services: "Services") -> Sandbox:
    return Sandbox()
