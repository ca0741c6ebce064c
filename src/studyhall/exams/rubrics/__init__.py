"""Rubrics that a model drafts for short answers. None has any effect until a teacher takes it."""
