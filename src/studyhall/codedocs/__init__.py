"""Turns a web project's source into business documents, from button to table."""
