"""Which encoder to use, if any."""

from pydantic import Field, SecretStr

from studyhall.core.settings import EnvSettings
from studyhall.encoder.protocols import Prefixes, TextRole

DEFAULT_MODEL = "ibm-granite/granite-embedding-107m-multilingual"
# The cache and stored vectors go by the model's name alone, so a new revision would need a new name there.
DEFAULT_REVISION = "d6cffd338414d6a1c1f5decfad5fec62eebc90d5"
_ENTAILMENT_MODEL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
REVISIONS = {DEFAULT_MODEL: DEFAULT_REVISION, _ENTAILMENT_MODEL: "b5113eb38ab63efdd7f280f8c144ea8b13f978ce"}


class EncoderSettings(EnvSettings):
    encoder: bool = True
    encoder_model: str = DEFAULT_MODEL
    """A name on the model hub, a folder of the same files, or a model at `encoder_base_url`."""
    encoder_base_url: str | None = None
    encoder_api_key: SecretStr | None = None
    encoder_query_prefix: str = ""
    encoder_passage_prefix: str = ""
    """Both are for an endpoint, or for a model whose files do not give them."""
    encoder_threads: int = Field(default=1, ge=1)
    reranker_model: str | None = None
    """A cross-encoder, as a name on the model hub or a folder."""
    entailment: bool = True
    entailment_model: str = _ENTAILMENT_MODEL
    """A DeBERTa-v3 entailment model, as a name on the model hub or a folder."""

    @property
    def prefixes(self) -> Prefixes:
        both: dict[TextRole, str] = {
            "query": self.encoder_query_prefix,
            "passage": self.encoder_passage_prefix,
        }
        return {role: prefix for role, prefix in both.items() if prefix}
