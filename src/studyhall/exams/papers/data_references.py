"""How a test refers to data that the school keeps outside the paper."""

from typing import Annotated

from pydantic import Field, StringConstraints

from studyhall.exams.papers.values import PaperPart

PACKAGE_BYTES = 256 * 2**20
"""Of all a paper's test data together."""


class DataReference(PaperPart):
    digest: Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]
    """SHA-256 of the text in UTF-8."""
    size: int = Field(gt=0, le=PACKAGE_BYTES)
    """In bytes."""


class WithLongData(PaperPart):
    """Where one of these is set, the test's `input` or `output` is only the start of its text."""

    input_blob: DataReference | None = None
    output_blob: DataReference | None = None

    @property
    def references(self) -> dict[str, DataReference]:
        """By the field whose whole text each is."""
        both = {"input": self.input_blob, "output": self.output_blob}
        return {field: reference for field, reference in both.items() if reference}
