"""Resume review: six published checklists, judged by rules or a model, and added up by code."""
