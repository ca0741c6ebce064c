"""Runs in the sandbox, as one source text: it imports only the standard library and its own modules."""
