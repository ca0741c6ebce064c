"""Sample projects written as one text, in which a line `--- path` starts each file."""

import re

from studyhall.codedocs.analysis.backend import analyse_backend
from studyhall.codedocs.analysis.sources import SourceTree


def write_project(root, listing):
    _, *pieces = re.split(r"^--- (\S+)\n", listing, flags=re.MULTILINE)
    for name, content in zip(pieces[::2], pieces[1::2], strict=True):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content, encoding="utf-8")
    return root


class Analysed:
    def __init__(self, root, listing=""):
        self.backend = analyse_backend(SourceTree(write_project(root, listing)))
        self.endpoints = {f"{item.method} {item.path}": item for item in self.backend.endpoints}
        self.tables = {table.name: table for table in self.backend.tables}
        self.gaps = {
            (gap.reason.key.partition(".")[2], gap.reason.params.get("name"))
            for gap in self.backend.unresolved
        }

    def access(self, route):
        """The tables only read, then `>` and those written."""
        found = self.endpoints[route]
        return " ".join([*(name for name in found.reads if name not in found.writes), ">", *found.writes])

    def columns(self, table):
        return {column.name: column for column in self.tables[table].columns}

    def checks(self, route):
        inputs = self.endpoints[route].inputs
        return {
            item.name: [f"{check.kind} {check.value}".strip() for check in item.checks] for item in inputs
        }

    def rules(self, route):
        return {rule.message: rule.condition for rule in self.endpoints[route].rules}

    def permissions(self, route):
        return [f"{item.kind} {item.value}".strip() for item in self.endpoints[route].permissions]
