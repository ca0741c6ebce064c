"""Courses, who is in them, and rosters."""
