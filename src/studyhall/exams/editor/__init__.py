"""Writing, importing and checking a paper in the browser."""
