"""Which of the teacher's marks a model is shown, and when it is asked again because of them."""

import hashlib
from collections.abc import Mapping, Sequence
from statistics import fmean

from studyhall.evidence.model.reasons import CREDIT
from studyhall.evidence.replies import JudgeReply, PointVerdicts
from studyhall.evidence.verdicts import Example

_OVERRULED = 3
_LONGEST = 600


class TeachersExamples:
    def __init__(self, marked: Sequence[Example], replies: Mapping[str, JudgeReply]) -> None:
        """`replies` are what the model said before, by answer."""
        usable = list({one.answer: one for one in marked if len(one.answer) <= _LONGEST}.values())
        self.count = len(usable)
        self._current = {digest(one) for one in marked}
        usable.sort(key=lambda one: one.share)
        overruled = sorted(usable, key=lambda one: -_difference(one, replies.get(one.answer)))
        chosen = [*usable[:1], *usable[-1:]]
        chosen += [one for one in overruled if one not in chosen][:_OVERRULED]
        self._chosen = [one for one in usable if one in chosen]

    def shown_with(self, answer: str) -> list[Example]:
        """The lowest and highest marks, and those furthest from the model's; never the answer's own."""
        return [one for one in self._chosen if one.answer != answer]

    def outdate(self, reply: JudgeReply, answer: str) -> bool:
        """A class is asked about again each time its marks double, and when a mark that was shown changes."""
        has_doubled = self.count >= max(1, 2 * reply.marks_known) and bool(self.shown_with(answer))
        return has_doubled or not self._current.issuperset(reply.examples)


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def _difference(example: Example, reply: JudgeReply | None) -> float:
    if reply is None:
        return 0
    if isinstance(said := reply.said, PointVerdicts):
        return abs(example.share - fmean(CREDIT[verdict.state] for verdict in said.verdicts))
    return abs(example.share - said.credit)
