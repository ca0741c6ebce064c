"""Pages, and the way from each control to the endpoint that it calls."""

from studyhall.codedocs.analysis.frontend.reader import analyse_frontend

__all__ = ["analyse_frontend"]
