"""Whether to use a local model, and where it is kept."""

from pathlib import Path

from platformdirs import user_cache_path
from pydantic import Field, PositiveFloat, PositiveInt, field_validator

from studyhall.core.settings import EnvSettings

DEFAULT_MODEL = "ibm-granite/granite-3.3-2b-instruct"
DEFAULT_REVISION = "707f574c62054322f6b5b04b6d075f0a8f05e0f0"


class LocalModelSettings(EnvSettings):
    local_model: bool = True
    local_model_dir: Path = Field(default_factory=lambda: user_cache_path("studyhall") / "local-model")
    local_model_threads: PositiveInt | None = None
    """None is one for each physical core, up to eight."""
    local_model_idle: PositiveFloat = 300
    """Seconds without a call, after which the model's process ends."""

    @field_validator("local_model_dir")
    @classmethod
    def _absolute(cls, folder: Path) -> Path:
        return folder.expanduser().absolute()
