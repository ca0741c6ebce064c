"""What an evaluation reads and returns."""

import gzip
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from studyhall.core.errors import Refused

Figures = dict[str, float | int | str | None]


@dataclass(frozen=True)
class Report:
    figures: Figures
    predictions: dict[str, object]
    """The bare label or number for each item's id."""


def read_rows(folder: Path, name: str, *fields: str) -> list[dict[str, Any]]:
    """The JSON lines of `name` or `name.gz`, each of which must have `fields`."""
    plain, packed = folder / name, folder / f"{name}.gz"
    data = gzip.decompress(packed.read_bytes()) if packed.exists() else plain.read_bytes()
    rows = []
    for number, line in enumerate(data.splitlines(), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except ValueError:
            row = None
        if not isinstance(row, dict) or not row.keys() >= set(fields):
            raise Refused("evals.bad_row", name=name, line=number, fields=", ".join(fields))
        rows.append(row)
    if not rows:
        raise Refused("evals.no_rows", name=name)
    return rows
