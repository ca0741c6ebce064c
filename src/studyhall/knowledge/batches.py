"""Adds many files at once, and goes on past those that are refused."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from studyhall.core.errors import Refused
from studyhall.core.messages import Message
from studyhall.documents import DOCUMENT_SUFFIXES, Entry, suffix_of
from studyhall.knowledge.material import Change, Outcome

_NAMES_SHOWN = 8


@dataclass(frozen=True)
class Bundle:
    """A folder or a zip, or a file that was given by itself."""

    name: str
    entries: Sequence[Entry]

    @property
    def is_one_file(self) -> bool:
        return len(self.entries) == 1


@dataclass
class Tally:
    changes: Counter[Change] = field(default_factory=Counter)
    refusals: list[Message] = field(default_factory=list)
    remarks: list[Message] = field(default_factory=list)
    """What was left out, though nothing went wrong."""


def add_all(
    bundles: Iterable[Bundle], add: Callable[[Entry], Outcome], progress: Callable[[int], None]
) -> Tally:
    """`progress` is told how many entries have been dealt with."""
    tally = Tally()
    paths: set[str] = set()
    skipped: list[str] = []
    for done, (bundle, entry) in enumerate((b, entry) for b in bundles for entry in b.entries):
        progress(done)
        # Pictures and data sets lie in every course's folder, and are nobody's mistake.
        if not bundle.is_one_file and suffix_of(entry.path) not in {*DOCUMENT_SUFFIXES, ".zip"}:
            skipped.append(entry.name)
            continue
        if entry.path in paths:  # each week's zip has its notes.md
            entry = replace(entry, path=f"{bundle.name}/{entry.path}")
        try:
            if entry.path in paths:
                raise Refused("knowledge.same_name", name=entry.path)
            paths.add(entry.path)
            outcome = add(entry)
        except Refused as error:
            tally.refusals.append(error.message)
            continue
        tally.changes[outcome.change] += 1
        if outcome.unread_pages:
            unread = {"name": entry.path, "pages": _listed(list(map(str, outcome.unread_pages)))}
            tally.remarks.append(Message("knowledge.unread_pages", unread))
    if skipped:
        remark = Message("knowledge.skipped", {"count": len(skipped), "names": _listed(skipped)})
        (tally.remarks if paths else tally.refusals).append(remark)
    return tally


def _listed(names: list[str]) -> str:
    return ", ".join(names[:_NAMES_SHOWN]) + ("…" if len(names) > _NAMES_SHOWN else "")
