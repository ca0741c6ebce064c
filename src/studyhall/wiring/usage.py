from studyhall.usage.service import UsageService
from studyhall.wiring import Services


def build(services: Services) -> UsageService:
    usage = UsageService(services.db)
    services.resources.callback(usage.ledger.close)
    return usage
