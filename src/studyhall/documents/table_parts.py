"""Several lists on one sheet: one below another, or side by side."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from studyhall.core.text import fold
from studyhall.documents.headings import Headings

Row = tuple[str, ...]
Body = list[tuple[int, Row]]
"""The filled rows below a header, with their numbers in the file."""


def is_header(row: Row, names: Headings, required: Collection[str]) -> bool:
    places = names.places(row)
    return bool(places) and places.keys() >= set(required)


def stacked(
    rows: Sequence[Row], header: int, names: Headings, required: Collection[str]
) -> Iterator[tuple[int, Body]]:
    """The index of each header from the first on, and the rows that are read by it."""
    body: Body = []
    places = names.places(rows[header])
    for index, row in enumerate(rows[header + 1 :], header + 1):
        if not any(cell.strip() for cell in row) or row == rows[header]:
            continue
        if index == header + 1 and len(places.items() & names.places(row).items()) > 1:
            continue  # the header again, in another language
        key = "".join(row[places[field]] for field in required if places[field] < len(row)).strip()
        if not re.search(r"\d{3}", key) and _is_next_header(row, rows[header], key, names, required):
            yield header, body
            header, body, places = index, [], names.places(row)
        else:
            body.append((index + 1, row))
    yield header, body


def _is_next_header(row: Row, header: Row, key: str, names: Headings, required: Collection[str]) -> bool:
    """A student's answers may be `id` and `name`, but then their own number, `key`, stands beside them."""
    if not is_header(row, names, required):
        return False
    cells, fields = _filled(row), len(names.places(row))
    if len(cells & _filled(header)) * 2 > len(cells) > 1:
        return True
    return fields > 1 and (
        not key or bool(names.places([key])) or (fields * 2 > len(cells) and not key.isascii())
    )


def side_by_side(
    header: Row, body: Body, names: Headings, required: Collection[str]
) -> list[tuple[Row, Body]]:
    """The lists into which repeated headings divide the table, or the whole table if it is one list."""
    starts, seen = [0], set[str]()
    for index, heading in enumerate(fold(cell).strip() for cell in header):
        if heading in seen and is_header(header[starts[-1] : index], names, required):
            starts.append(index)
            seen = set()
        seen |= {heading} - {""}
    edges = list(pairwise([*starts, max(len(row) for row in (header, *(row for _, row in body)))]))
    headers = [header[start:end] for start, end in edges]
    fields = {frozenset(names.places(part)) for part in headers}
    widest = max(map(_filled, headers), key=len)
    if (
        len(edges) == 1
        or len(fields) > 1
        or any(not _filled(part) <= widest or len(part) < 2 for part in headers)
    ):
        return [(header, body)]
    bodies = [[(line, row[start:end]) for line, row in body] for start, end in edges]
    return [
        (part, [(line, row) for line, row in rows if _is_used(row, part, names)])
        for part, rows in zip(headers, bodies, strict=True)
    ]


def _is_used(row: Row, header: Row, names: Headings) -> bool:
    """The shorter list may go on with nothing but its rows' numbers."""
    cells = _filled(row)
    is_counter = len(cells) == 1 and re.fullmatch(r"\d{1,3}", row[0].strip()) and not names.places(header[:1])
    return bool(cells) and not is_counter and cells != _filled(header)


def _filled(row: Row) -> set[str]:
    return {fold(cell).strip() for cell in row} - {""}
