from studyhall.jobs.service import Handler
from studyhall.projects.reading import ProjectReader
from studyhall.projects.service import READ_JOB, ProjectService
from studyhall.wiring import Services


def build(services: Services) -> ProjectService:
    return ProjectService(
        services.db, services.jobs, services.courses, services.material, services.material_gate
    )


def job_handlers(services: Services) -> dict[str, Handler]:
    return {READ_JOB: ProjectReader(services.db, services.courses, services.material).read}
