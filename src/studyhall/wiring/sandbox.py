from studyhall.sandbox import Sandbox
from studyhall.wiring import Services


def build(services: Services) -> Sandbox:
    return Sandbox()
