"""A student's page for an open exam."""
