from studyhall.assistant.chat import Chat
from studyhall.wiring import Services


def build(services: Services) -> Chat:
    return Chat(services.router, services.orchestrator, services.conversations)
