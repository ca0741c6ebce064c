from studyhall.courses.service import CourseService
from studyhall.wiring import Services


def build(services: Services) -> CourseService:
    return CourseService(services.db)
