"""SQL in three dialects, run on SQLite in the sandbox. Grading and diagnosis share it."""
