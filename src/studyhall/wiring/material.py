from studyhall.knowledge.material import MaterialService
from studyhall.wiring import Services


def build(services: Services) -> MaterialService:
    return MaterialService(services.db, services.jobs, lambda: services.encoder)
