"""Why a model call failed."""

from typing import Any, Literal

from studyhall.core.errors import Unavailable
from studyhall.core.messages import Message

Cause = Literal[
    "not_configured",
    "unreachable",
    "timeout",
    "rate_limited",
    "server_error",
    "junk",
    "interrupted",
    "local_failed",
    "down",
    "auth",
    "no_credit",
    "not_found",
    "bad_request",
    "refused",
    "too_long",
    "cut_off",
    "invalid_reply",
    "quota",
    "school_quota",
    "quota_unknown",
]
_TRANSIENT = frozenset({"unreachable", "rate_limited", "server_error", "junk", "interrupted", "local_failed"})
_CONCERN_THE_USER = frozenset({"quota", "school_quota", "refused"})


class ModelError(Unavailable):
    """Code goes by `cause`. The message is for the operator: it may quote the server."""

    def __init__(
        self,
        cause: Cause,
        detail: str = "",
        *,
        retry_after: float = 0,
        heals_within: float = 0,
        complaint: str = "",
    ) -> None:
        super().__init__(f"llm.{cause}", detail=f" ({detail})" if detail else "")
        self.cause = cause
        self.detail = detail
        self.retry_after = retry_after
        self.heals_within = heals_within
        """The seconds after which a limit is known to have lifted."""
        self.complaint = complaint
        """The parameter that the server rejected, if it gave one, and its whole message."""

    @property
    def transient(self) -> bool:
        """Whether the same request may well succeed a moment later."""
        return self.cause in _TRANSIENT

    @property
    def public_message(self) -> Message:
        """Why the model was not used, fit for a student: it names no setting and quotes no server."""
        if self.cause in _CONCERN_THE_USER:
            return Message(f"llm.{self.cause}", {"detail": ""})
        return Message("llm.absent" if self.cause == "not_configured" else "llm.unavailable")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.cause, self.detail)
