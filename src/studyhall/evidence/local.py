"""Judges points with no chat model."""

from collections.abc import Sequence

from studyhall.encoder import Encoder
from studyhall.evidence.contradiction import Contradictions
from studyhall.evidence.guards import Screened
from studyhall.evidence.verdicts import Judgement, Task, Verdict
from studyhall.evidence.wording import all_words, read_statements


class LocalJudge:
    def __init__(self, encoder: Encoder | None) -> None:
        self._encoder = encoder

    def judge(self, task: Task, answers: Sequence[Screened]) -> list[Judgement]:
        contradictions = Contradictions(task.question, task.points)
        return [
            Judgement(
                tuple(
                    _verdict(point, answer.text, against)
                    for point, against in zip(task.points, contradictions.find(answer.text), strict=True)
                ),
                "terms",
                0.4,
                answer.flags,
                answer.instructions,
            )
            for answer in answers
        ]


def _verdict(point: str, text: str, against: tuple[int, int] | None) -> Verdict:
    if against:
        return Verdict(point, "contradicted", 0, against, text[slice(*against)])
    wanted = {word.key for word in all_words(point)}
    credit = min(1, 1.5 * len(wanted & {word.key for word in all_words(text)}) / max(1, len(wanted)))
    if credit < 0.3:
        return Verdict(point, "missed", 0)
    span = max(read_statements(text), key=lambda said: len(wanted & {word.key for word in said.words})).span
    return Verdict(point, "met" if credit > 0.7 else "partly", credit, span, text[slice(*span)])
