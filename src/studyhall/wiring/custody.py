from studyhall.courses.custody import CustodyService
from studyhall.wiring import Services


def build(services: Services) -> CustodyService:
    return CustodyService(services.db)
