from studyhall.jobs.service import JobService
from studyhall.wiring import Services


def build(services: Services) -> JobService:
    return JobService(services.db)
