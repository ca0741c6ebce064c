"""Endpoints, and the way from each to its tables."""

from studyhall.codedocs.analysis.facts import Backend
from studyhall.codedocs.analysis.sources import SourceTree


def analyse_backend(tree: SourceTree) -> Backend:
    return Backend((), (), (), ())
