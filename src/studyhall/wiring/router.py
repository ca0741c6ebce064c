from studyhall.assistant.routing import Router
from studyhall.wiring import Services


def build(services: Services) -> Router:
    return Router(services.encoder, services.gateway)
