from studyhall.exams.tracks import Tracks
from studyhall.wiring import Services


def build(services: Services) -> Tracks:
    return Tracks(lambda: services.judge, services.code_grader)
