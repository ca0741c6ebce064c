"""The steps. None imports another, and each has a `STEP`."""
