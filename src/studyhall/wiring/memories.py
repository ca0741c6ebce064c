from studyhall.qa.memory import Memories
from studyhall.wiring import Services


def build(services: Services) -> Memories:
    return Memories(services.db)
