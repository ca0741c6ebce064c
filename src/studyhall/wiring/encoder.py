from studyhall.encoder import Encoder, load_encoder
from studyhall.wiring import Services


def build(services: Services) -> Encoder | None:
    return load_encoder()
