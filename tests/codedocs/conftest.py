import shutil

import pytest

from studyhall.core.messages import PACKAGE_ROOT


@pytest.fixture
def repo(tmp_path):
    return shutil.copytree(PACKAGE_ROOT / "demo" / "project", tmp_path / "library")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"
