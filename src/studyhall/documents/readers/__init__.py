"""A reader for each format that one module can read."""
