"""Follows JavaScript and TypeScript without running it: both sides of an undecided branch are taken."""
