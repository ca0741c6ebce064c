"""Failures that a user is told about. Each names its cause and what to do next, in either language."""

from functools import partial
from typing import Any, ClassVar, Self

from studyhall.core.language import Language
from studyhall.core.messages import Message


class StudyhallError(Exception):
    """Commands print it without a traceback; the server answers with its `status`."""

    status: ClassVar[int] = 400

    def __init__(self, key: str, /, **params: Any) -> None:
        super().__init__(key)
        self.message = Message(key, params)

    @classmethod
    def of(cls, message: Message) -> Self:
        return cls(message.key, **message.params)

    def render(self, language: Language) -> str:
        return self.message.render(language)

    def __str__(self) -> str:
        return self.render("en")

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), self.message.key, **self.message.params), ()


class Unauthenticated(StudyhallError):
    status = 401


class Forbidden(StudyhallError):
    """The caller can see the thing, but may not do this to it."""

    status = 403


class NotFound(StudyhallError):
    """Absent, or somebody else's: the caller cannot tell which."""

    status = 404


class Conflict(StudyhallError):
    """It exists already, or is no longer in the state that the caller saw."""

    status = 409


class Refused(StudyhallError):
    """The input cannot be used."""

    status = 422


class TooLarge(Refused):
    status = 413


class Throttled(StudyhallError):
    status = 429


class Unavailable(StudyhallError):
    """A part that the work needs is missing or down."""

    status = 503
