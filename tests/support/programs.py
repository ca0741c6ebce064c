"""System programs that tests need."""

import os
import shutil

import pytest


def missing(reason):
    """Skips the test on a user's machine, and fails it in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def require(*names):
    """The path of the first of these programs that is installed."""
    return next(filter(None, map(shutil.which, names)), None) or missing(f"{names[0]} is not installed")
