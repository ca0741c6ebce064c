"""Which of the source files in an upload use which others."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from studyhall.exams.sheets.needs import Folders, Need, needs_of
from studyhall.exams.sheets.source_file import Source, home_of


@dataclass(frozen=True)
class Use:
    need: Need
    source: Source


class Links:
    """A file is lent only within one student's work, and the nearest of several is taken."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._offering: dict[tuple[object, str], list[Source]] = defaultdict(list)
        for source in sources:
            for key in source.keys:
                self._offering[source.owner or source.home, key].append(source)
        self._keys = {key for _, key in self._offering}
        self._uses = {
            source: list(self.meeting(source, needs_of(source))) if len(sources) > 1 else []
            for source in sources
        }

    def needed_by(self, roots: Iterable[Source]) -> list[Source]:
        """These files, then all that they use, directly or not."""
        found = list(dict.fromkeys(roots))
        seen = set(found)
        for user in found:
            for use in self._uses[user]:
                found += [] if use.source in seen else [use.source]
                seen.add(use.source)
        return found

    def used_by(self, source: Source) -> list[Use]:
        return self._uses[source]

    def meeting(self, user: Source, needs: Iterable[Need]) -> Iterator[Use]:
        """The other files, at or near the user's place, that meet these needs."""
        for need in needs:
            found = (self._nearest(user, need, below) for below in need.below if need.key in self._keys)
            if source := next(filter(None, found), None):
                yield Use(need, source)

    def _nearest(self, user: Source, need: Need, below: Folders) -> Source | None:
        homes = [user.home[:length] for length in range(len(user.home) + 1)]
        inner = home_of("/".join([*below, "file"]))
        owners = [user.owner, *homes, *((*home, *inner) for home in homes if inner)]
        offering = (one for owner in owners for one in self._offering.get((owner, need.key), ()))
        found = [one for one in offering if one is not user and need.is_met_by(one)]
        wanted = (*PurePosixPath(user.path).parent.parts, *below)

        def distance(source: Source) -> int:
            folder = PurePosixPath(source.path).parent.parts
            shared = next((at for at, (a, b) in enumerate(zip(folder, wanted, strict=False)) if a != b), None)
            return (
                len(folder) + len(wanted) - 2 * (min(len(folder), len(wanted)) if shared is None else shared)
            )

        return min(found, key=distance, default=None)
