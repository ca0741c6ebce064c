"""Which programs of a class are more alike than the task explains. See docs/copying.md."""
