"""Exams: papers, answer sheets, three grading tracks, and the teacher's review that turns drafts into marks."""
