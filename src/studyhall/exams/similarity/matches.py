"""Two programs side by side: which lines answer to which, wherever they were moved."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from studyhall.exams.similarity.ranking import ClassLikeness
from studyhall.exams.similarity.task import SetTask
from studyhall.exams.similarity.traits import NAME, ORDER, SHAPE, STRING, CodePiece, program_files

_SEED_LENGTHS = (16, 8, 4, 3, 2, 1)
_MOST_PECULIAR, _SHORTEST_PECULIAR = 20, 3
_Run = list[tuple[CodePiece, CodePiece]]


@dataclass
class ComparedLine:
    sort: Literal["own", "match", "common", "dead"] = "own"
    match: int | None = None
    """Counted from 1, and the same in both programs."""
    opens: bool = False
    """It is the first line of its match."""


@dataclass(frozen=True)
class ComparedFile:
    name: str
    text: str
    lines: list[ComparedLine]


@dataclass(frozen=True)
class SideBySide:
    a: list[ComparedFile]
    b: list[ComparedFile]
    peculiar: list[str]
    """Names and strings that both have, and nobody else."""


def side_by_side(a: str, b: str, task: SetTask, likeness: ClassLikeness) -> SideBySide:
    passages = task.passages(a), task.passages(b)
    sides = _unmarked(a), _unmarked(b)

    def counts(passage: CodePiece) -> bool:
        # What merely comes after a student's own line, or uses their name, is not made theirs by that.
        return any(one not in likeness.common for one in passage.traits if one[0] not in (NAME, ORDER))

    runs = [run for sort in ("code", "comment") for run in _runs(*(_of_sort(one, sort) for one in passages))]
    runs = sorted(
        (run for run in runs if any(counts(one) for one, _ in run)), key=lambda run: run[0][0].place
    )
    number = 0
    for run in runs:
        free = [_free_lines(files, [pair[side] for pair in run]) for side, files in enumerate(sides)]
        number += all(free)
        for lines in free if all(free) else ():
            lines[0].opens = True
            for line in lines:
                line.sort, line.match = "match", number
    for files, own in zip(sides, passages, strict=True):
        for passage in (one for one in own if one.is_dead or _is_usual(one, likeness)):
            for line in _free_lines(files, [passage]):
                line.sort = "dead" if passage.is_dead else "common"
    ours, theirs = ({trait for one in own for trait in one.traits} for own in passages)
    peculiar = {one[1:] for one in ours & theirs & likeness.peculiar if one[0] in (NAME, STRING)}
    telling = sorted(
        (one for one in peculiar if len(one) >= _SHORTEST_PECULIAR), key=lambda one: (-len(one), one)
    )
    return SideBySide(*sides, telling[:_MOST_PECULIAR])


def _is_usual(passage: CodePiece, likeness: ClassLikeness) -> bool:
    if passage.sort == "comment":
        return likeness.common.issuperset(passage.traits)
    return SHAPE + passage.shape in likeness.common


def _unmarked(program: str) -> list[ComparedFile]:
    return [
        ComparedFile(name, text, [ComparedLine() for _ in text.rstrip("\n").split("\n")])
        for name, text in program_files(program).items()
    ]


def _of_sort(passages: Sequence[CodePiece], sort: str) -> list[CodePiece]:
    return [one for one in passages if one.sort == sort and not one.is_dead]


def _free_lines(files: Sequence[ComparedFile], passages: Sequence[CodePiece]) -> list[ComparedLine]:
    places = {
        (file, row)
        for file, (first, last) in (one.place for one in passages)
        for row in range(first, last + 1)
    }
    lines = (line for file, row in sorted(places) for line in files[file].lines[row : row + 1])
    return [line for line in lines if line.sort == "own"]


def _runs(ours: Sequence[CodePiece], theirs: Sequence[CodePiece]) -> Iterator[_Run]:
    """Stretches of the same shapes, the long ones first. No passage is used twice."""
    left: list[str | None] = [one.shape for one in ours]
    right: list[str | None] = [one.shape for one in theirs]
    for length in _SEED_LENGTHS:
        starts: dict[tuple[str | None, ...], deque[int]] = defaultdict(deque)
        for at in range(len(right) - length + 1):
            starts[tuple(right[at : at + length])].append(at)
        for start in range(len(left) - length + 1):
            seed = left[start : start + length]
            places = None if None in seed else starts.get(tuple(seed))
            while places and right[places[0] : places[0] + length] != seed:
                places.popleft()
            if not places:
                continue
            run, here, there = [], start, places.popleft()
            while here < len(left) and there < len(right) and left[here] and left[here] == right[there]:
                run.append((ours[here], theirs[there]))
                left[here] = right[there] = None
                here, there = here + 1, there + 1
            yield run
