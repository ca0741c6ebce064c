from studyhall.insights.notebook import Notebook
from studyhall.wiring import Services


def build(services: Services) -> Notebook:
    return Notebook(services.db, services.courses, services.tracks)
