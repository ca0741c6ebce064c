"""MySQL's and PostgreSQL's statements, rewritten for SQLite. What is not known to carry over is not run."""
