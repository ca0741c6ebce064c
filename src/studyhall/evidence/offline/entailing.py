"""Has the entailment model read an answer against each point, and corrects the verdicts of likeness by it."""

from collections.abc import Sequence
from dataclasses import replace

from studyhall.core.text import sentence_spans, words
from studyhall.encoder import Entailer
from studyhall.evidence.spans import trimmed
from studyhall.evidence.verdicts import JudgingTask, PointReading, Span, Verdict

_SHORT = 40
"""The most words of a passage. A longer answer is read by its sentence or clause nearest to the point."""
_WORDS_READ = 90
"""Without a rubric no further point is begun after this many, which bounds the cost of a long answer."""
_WORTH_A_SECOND_LOOK = 0.2
_CONVINCED = 0.9
_FLAT_DENIAL = 0.98
_NEAR = 0.4
_IN_ITS_WORDS = 0.7


def read_points(
    entailer: Entailer, task: JudgingTask, text: str, nearest: Sequence[tuple[float, Span]]
) -> list[PointReading | None]:
    """`nearest` has each point's closeness and nearest words. The closest points are read first."""
    readings: list[PointReading | None] = [None] * len(nearest)
    read = 0
    for index in sorted(range(len(nearest)), key=lambda index: -nearest[index][0]):
        if read >= _WORDS_READ and not task.is_rubric:
            break
        closeness, near = nearest[index]
        sentence, point = _sentence(text, near), task.points[index]
        alone = " ".join(text[slice(*sentence)].split())
        passage = " ".join(text.split()) if len(words(text)) <= _SHORT else alone
        forth, denial = entailer.read(passage, point), 0.0
        if forth.contradicts >= _WORTH_A_SECOND_LOOK:
            denial = min(forth.contradicts, entailer.read(point, passage).contradicts)
        # The model finds entailment in unrelated words too, and pieces it together from several sentences.
        is_shown = closeness >= _NEAR and forth.follows >= _CONVINCED
        if is_shown and alone != passage:
            is_shown = entailer.read(alone, point).follows >= _CONVINCED
        readings[index] = PointReading(
            forth.follows, forth.contradicts, denial, sentence if is_shown else None
        )
        read += len(words(passage)) + len(words(point))
    return readings


def _sentence(text: str, near: Span) -> Span:
    """The one around `near`, unless it is long."""
    around = ((start, end) for start, end in sentence_spans(text) if start < near[1] and near[0] < end)
    return trimmed(text, next((span for span in around if len(words(text[slice(*span)])) <= _SHORT), near))


def as_read(alike: Verdict, opposite: Span | None, reading: PointReading | None) -> Verdict:
    """`alike` is the verdict of likeness, and `opposite` is where the wording denies the point.

    Either may call a right paraphrase a contradiction, so it takes both to establish one.
    """
    if opposite and (reading is None or reading.contradicts >= 0.5):
        is_established = reading is not None and reading.denial >= _CONVINCED
        return Verdict(
            alike.point, "contradicted", 0, opposite, is_established=is_established, reading=reading
        )
    if reading is None:
        return alike
    if alike.span and alike.closeness >= _IN_ITS_WORDS and reading.denial >= _FLAT_DENIAL:
        return Verdict(alike.point, "contradicted", 0, alike.span, reading=reading)
    if alike.state == "met" and (opposite or reading.denial >= _CONVINCED):
        return replace(alike, state="partly", credit=0.5, reading=reading)
    if (span := reading.shown_by) and not opposite:
        agreed = alike.state == "met"
        return replace(alike, state="met", credit=1, span=span, is_established=agreed, reading=reading)
    return replace(alike, reading=reading)
