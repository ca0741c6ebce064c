from studyhall.assistant.conversations import Conversations
from studyhall.qa.withdrawals import Withdrawals
from studyhall.wiring import Services


def build(services: Services) -> Conversations:
    withdrawals = Withdrawals(services.db, services.courses)
    return Conversations(services.db, services.memories, services.pauses, withdrawals)
