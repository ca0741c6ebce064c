"""What the other parts know, put together: a student's notebook, and a teacher's view of the class."""
