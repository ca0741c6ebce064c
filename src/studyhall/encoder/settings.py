"""Which encoder to use, if any."""

from pydantic import Field, SecretStr

from studyhall.core.settings import EnvSettings

DEFAULT_MODEL = "ibm-granite/granite-embedding-107m-multilingual"


class EncoderSettings(EnvSettings):
    encoder: bool = True
    encoder_model: str = DEFAULT_MODEL
    """A name on the model hub, a folder of the same files, or a model at `encoder_base_url`."""
    encoder_base_url: str | None = None
    encoder_api_key: SecretStr | None = None
    encoder_threads: int = Field(default=1, ge=1)
    reranker_model: str | None = None
    """A cross-encoder, as a name on the model hub or a folder."""
