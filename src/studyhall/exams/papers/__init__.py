"""Papers: their model, their YAML form, and importing them from other formats."""
