"""Turns a file into a resume: its lines, sections, entries and dates."""
