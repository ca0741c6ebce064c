from importlib.util import find_spec

import pytest

from studyhall.sandbox import Sandbox, SandboxSettings
from tests.support.programs import require

# pyeryx has no build for Python 3.11, so there the WebAssembly sandbox does not exist.
ENGINES = ["bubblewrap", *(["wasm"] if find_spec("eryx") else [])]


@pytest.fixture(scope="module")
def native():
    require("bwrap")
    return Sandbox(SandboxSettings(sandbox="bubblewrap"))


@pytest.fixture(scope="module", params=ENGINES)
def sandbox(request):
    if request.param == "bubblewrap":
        return request.getfixturevalue("native")
    return Sandbox(SandboxSettings(sandbox="wasm"))
