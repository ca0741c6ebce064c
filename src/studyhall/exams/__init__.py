"""Exams: papers, answer sheets, three grading tracks, and the review that turns drafts into marks."""
