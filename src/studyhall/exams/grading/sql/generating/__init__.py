"""Makes hidden data that tells a solution from its near misses."""
