"""Tests that are code: statements or a call, run after the answer and in its process."""
