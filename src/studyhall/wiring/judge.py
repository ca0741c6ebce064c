from studyhall.evidence import Judge
from studyhall.wiring import Services


def build(services: Services) -> Judge:
    return Judge(services.encoder, services.gateway)
