import os
from typing import Literal

from pydantic import Field

from studyhall.core.settings import EnvSettings


class SandboxSettings(EnvSettings):
    sandbox: Literal["auto", "bubblewrap", "wasm", "off"] = "auto"
    sandbox_slots: int = Field(default_factory=lambda: min(os.cpu_count() or 1, 8), ge=1)
    """How many programs one process runs at a time."""
