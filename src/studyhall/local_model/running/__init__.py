"""The process that holds the model, and the way to it."""
