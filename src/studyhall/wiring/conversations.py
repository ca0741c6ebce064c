from studyhall.assistant.conversations import Conversations
from studyhall.wiring import Services


def build(services: Services) -> Conversations:
    return Conversations(services.db, services.memories, services.pauses)
