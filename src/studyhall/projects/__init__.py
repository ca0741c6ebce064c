"""Uploaded projects: their documents, what can be asked about them, and what they show of a student."""
