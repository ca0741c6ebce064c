"""Rebuilds the text of a PDF from where its characters stand."""
