"""A model on the hub, or at the mirror in `HF_ENDPOINT`."""

import os

import huggingface_hub as hub
from huggingface_hub import constants
from huggingface_hub.errors import HfHubHTTPError

_PROBE_SECONDS = 8


class HubModel:
    def __init__(self, name: str, revision: str | None) -> None:
        # hf-xet would take the weights from the hub's own storage, and so go round a mirror.
        constants.HF_HUB_DISABLE_XET = True
        constants.HF_HUB_DISABLE_TELEMETRY = True  # which makes a request of its own
        self.name, self.revision = name, revision
        self.endpoint = os.environ.get("HF_ENDPOINT", "").rstrip("/") or None

    def url(self, file: str) -> str:
        return hub.hf_hub_url(self.name, file, revision=self.revision, endpoint=self.endpoint)

    def describe(self, file: str) -> hub.HfFileMetadata:
        """Ask this first: the downloader retries for minutes on a network that drops packets."""
        return hub.get_hf_file_metadata(self.url(file), timeout=_PROBE_SECONDS, endpoint=self.endpoint)

    def has(self, file: str) -> bool:
        try:
            self.describe(file)
        except HfHubHTTPError as error:
            if error.response.status_code == 404:  # mirrors leave out the hub's own error code
                return False
            raise
        return True


def cause_of(error: Exception) -> str:
    """The hub's errors share no base with those of its HTTP client, and some run to many lines."""
    return str(error).strip().partition("\n")[0] or type(error).__name__
