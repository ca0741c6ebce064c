"""Reads safetensors files a few rows at a time. The `safetensors` package has no BF16 without torch."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import prod
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, NonNegativeInt, TypeAdapter, ValidationError

Floats = NDArray[np.float32]

_STORED_AS = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}
_MOST_HEADER_BYTES = 100_000_000
_BLOCK_VALUES = 2**20


class TensorEntry(BaseModel):
    dtype: str
    shape: tuple[NonNegativeInt, ...]
    data_offsets: tuple[NonNegativeInt, NonNegativeInt]


_HEADER = TypeAdapter(dict[str, TensorEntry | dict[str, str] | None])  # `__metadata__` is no tensor


@dataclass(frozen=True)
class StoredTensor:
    name: str
    file: Path
    start: int
    dtype: str
    shape: tuple[int, ...]

    def blocks(self) -> Iterator[Floats]:
        """Of whole rows. A vector is one row."""
        width, left = self.shape[-1], prod(self.shape[:-1])
        with self.file.open("rb") as file:
            file.seek(self.start)
            while rows := min(left, max(_BLOCK_VALUES // width, 1)):
                stored = np.fromfile(file, _STORED_AS[self.dtype], rows * width)
                if self.dtype == "BF16":  # the upper half of a float32
                    stored = (stored.astype(np.uint32) << 16).view(np.float32)
                if not np.isfinite(stored).all():
                    raise ValueError(f"{self.name} = NaN")
                yield stored.astype(np.float32, copy=False).reshape(rows, width)
                left -= rows


class TensorFiles:
    """Whatever is wrong with them is a ValueError."""

    def __init__(self, files: Iterable[Path]) -> None:
        self._tensors = {tensor.name: tensor for file in files for tensor in _listed(file)}

    def get(self, name: str, *shape: int) -> StoredTensor:
        """CTranslate2 trusts the shapes, and would read past the end of a matrix."""
        tensor = self._tensors.get(name)
        if tensor is None:
            raise ValueError(f"{name} = ?")
        if tensor.shape != shape or tensor.dtype not in _STORED_AS:
            raise ValueError(f"{name}: {tensor.dtype} {list(tensor.shape)}, config.json: {list(shape)}")
        return tensor


def _listed(file: Path) -> Iterator[StoredTensor]:
    damaged = ValueError(f"{file.name} != safetensors")
    with file.open("rb") as opened:
        length = int.from_bytes(opened.read(8), "little")
        if length > _MOST_HEADER_BYTES:
            raise damaged
        try:
            header = _HEADER.validate_json(opened.read(length))
        except ValidationError:
            raise damaged from None
    room = file.stat().st_size - 8 - length
    for name, entry in header.items():
        if isinstance(entry, TensorEntry):
            start, end = entry.data_offsets
            stored_as = _STORED_AS.get(entry.dtype)
            if end > room or (stored_as and end - start != prod(entry.shape) * np.dtype(stored_as).itemsize):
                raise damaged
            yield StoredTensor(name, file, 8 + length + start, entry.dtype, entry.shape)
