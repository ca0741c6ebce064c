"""The interface behind which each persistence library is read."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from studyhall.codedocs.analysis.backend.graph import Step, gap, looks_like_sql
from studyhall.codedocs.analysis.backend.java.declarations import Method
from studyhall.codedocs.analysis.backend.java.project import UNKNOWN, Type
from studyhall.codedocs.analysis.schema.catalogue import Catalogue


@dataclass(slots=True)
class Call:
    """A call that may be a query."""

    receiver: Type
    name: str
    args: list[Type]
    text: str | None
    """The first argument, if it is text."""
    declared: Method | None
    on_loaded: bool
    """The receiver is a variable that holds the result of a call, not a new object."""
    file: str
    line: int
    returns: Type = UNKNOWN

    def step(self) -> Step:
        place = self.declared or self
        return Step(f"{self.receiver.name}.{self.name}", place.file, place.line)

    def failed(self, reason: str) -> "Outcome":
        step = self.step()
        step.unresolved.append(gap(self.file, self.line, reason, step.name))
        return Outcome(step)


class Outcome(NamedTuple):
    step: Step | None
    returns: Type = UNKNOWN


class Store(Protocol):
    name: str

    def declare(self, catalogue: Catalogue) -> bool:
        """Adds the tables of its models, and says whether the project uses this library."""

    def query(self, call: Call) -> Outcome | None:
        """None if the call is not this library's."""


class Jdbc:
    name = "JDBC"
    _CLIENTS = ("JdbcTemplate", "JdbcOperations", "JdbcClient", "Connection", "QueryRunner")
    _RUNS = ("query", "update", "batchUpdate", "execute", "sql", "prepareStatement")

    def declare(self, catalogue: Catalogue) -> bool:
        return False

    def query(self, call: Call) -> Outcome | None:
        if not (call.args and call.name.startswith(self._RUNS)) or call.receiver.cls:
            return None
        if call.text and looks_like_sql(call.text):
            step = call.step()
            step.add_sql(call.text.replace("{", "${"))
            return Outcome(step)
        return call.failed("sql_at_run_time") if call.receiver.name.endswith(self._CLIENTS) else None
