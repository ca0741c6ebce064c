"""Types for text that people type into a field."""

from typing import Annotated

from pydantic import StringConstraints

# PostgreSQL cannot store a NUL, and nobody types one.
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]*$")
]
Prose = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=20_000, pattern=r"^[^\x00]*$")
]
