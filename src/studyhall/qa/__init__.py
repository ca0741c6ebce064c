"""Answers questions from a course's material, and hands the teacher those that it cannot."""
