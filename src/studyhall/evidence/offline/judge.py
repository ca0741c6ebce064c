"""Judges points with no chat model: by the encoder, terms and entailment, or by as many as there are."""

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from cachetools import LRUCache

from studyhall.core.errors import Unavailable
from studyhall.encoder import Encoder, Entailer
from studyhall.evidence.offline.contradiction import Contradictions
from studyhall.evidence.offline.encoder_likeness import CentredEncoder, Likeness, LikenessMeter
from studyhall.evidence.offline.entailing import as_read, read_points
from studyhall.evidence.offline.exact_results import ExactResults
from studyhall.evidence.offline.guards import Screened, screen
from studyhall.evidence.offline.point_credit import state_of, weigh
from studyhall.evidence.offline.statements import all_words
from studyhall.evidence.offline.term_coverage import PointTerms
from studyhall.evidence.spans import trimmed
from studyhall.evidence.verdicts import Judgement, JudgingTask, Method, PointReading, Span, Verdict


class OfflineJudge:
    def __init__(self, encoder: Encoder | None, entailer: Callable[[], Entailer | None]) -> None:
        self._encoder, self._entailer = encoder, entailer
        self._judged: LRUCache[tuple[JudgingTask, str, bool], Judgement] = LRUCache(10_000)
        self._lock = threading.Lock()

    def judge(self, task: JudgingTask, answers: Sequence[str], *, entail: bool) -> list[Judgement]:
        with self._lock:
            known = {answer: self._judged.get((task, answer, entail)) for answer in answers}
        new = [screen(task, answer) for answer, judgement in known.items() if judgement is None]
        for answer, judgement in zip(new, self._judge(task, new, entail) if new else (), strict=True):
            known[answer.original] = judgement
            if judgement.method == "encoder" or self._encoder is None:  # an endpoint may come back
                with self._lock:
                    self._judged[task, answer.original, entail] = judgement
        return [found for answer in answers if (found := known[answer])]

    def _judge(self, task: JudgingTask, answers: Sequence[Screened], entail: bool) -> Iterator[Judgement]:
        texts = list(dict.fromkeys(answer.text for answer in answers if answer.text.strip()))
        measured = self._measure(task, texts)
        method: Method = "terms" if measured is None else "encoder"
        entailer = self._entailer() if entail and measured else None
        models = tuple(model.name for model in (self._encoder, entailer) if model and measured)
        measures = _TaskMeasures(task, entailer)
        for answer in answers:
            if answer.text.strip():
                verdicts = measures.verdicts(answer, (measured or {}).get(answer.text))
                yield Judgement(
                    verdicts, method, answer.flags, answer.instructions, answer.text, models=models
                )
            else:
                verdicts = tuple(Verdict(point, "missed", 0) for point in task.points)
                yield Judgement(verdicts, method, answer.flags, answer.instructions)

    def _measure(self, task: JudgingTask, texts: list[str]) -> dict[str, list[Likeness]] | None:
        """None if there is no encoder, or its endpoint is down."""
        if self._encoder is None:
            return None
        try:
            measured = LikenessMeter(self._centred, task).measure(texts) if texts else []
        except Unavailable:
            return None
        return dict(zip(texts, measured, strict=True))

    @cached_property
    def _centred(self) -> CentredEncoder:
        assert self._encoder
        return CentredEncoder(self._encoder)


class _TaskMeasures:
    def __init__(self, task: JudgingTask, entailer: Entailer | None) -> None:
        self._task, self._entailer = task, entailer
        self._terms = PointTerms(task)
        self._results = ExactResults(task)
        self._contradictions = Contradictions(task.question, task.points)

    def verdicts(self, answer: Screened, measured: list[Likeness] | None) -> tuple[Verdict, ...]:
        text = answer.text
        alike, against = self._by_likeness(text, measured), self._contradictions.find(text)
        readings: list[PointReading | None] = [None] * len(alike)
        if self._entailer and measured:
            nearest = [
                (verdict.closeness, opposite or likeness.span)
                for verdict, opposite, likeness in zip(alike, against, measured, strict=True)
            ]
            readings = read_points(self._entailer, self._task, text, nearest)
        return tuple(_quoted(as_read(*found), answer) for found in zip(alike, against, readings, strict=True))

    def _by_likeness(self, text: str, measured: list[Likeness] | None) -> list[Verdict]:
        covered = self._terms.coverage(all_words(text))
        given, allowed = self._results.given(text), self._results.allowed(text)
        verdicts = []
        for index, point in enumerate(self._task.points):
            if span := given[index]:
                verdicts.append(Verdict(point, "met", 1, span, closeness=1))
                continue
            likeness = measured[index] if measured else None
            credit, closeness = (measure * allowed[index] for measure in weigh(covered[index], likeness))
            if (state := state_of(credit)) != "missed":
                span = likeness.span if likeness else self._terms.best_passage(text, index)
            verdicts.append(Verdict(point, state, credit if span else 0, span, closeness=closeness))
        pairs = list(zip(verdicts, covered, strict=True))
        taken = [verdict.span for verdict, terms in pairs if verdict.span and terms.share >= 0.5]
        return [_unless_borrowed(verdict, terms.share, taken) for verdict, terms in pairs]


def _unless_borrowed(verdict: Verdict, terms: float, taken: list[Span]) -> Verdict:
    """A passage in one point's words resembles the next point too, but earns it only with its words."""
    span = verdict.span
    if span and verdict.credit and terms < 0.2 and any(a < span[1] and span[0] < b for a, b in taken):
        return Verdict(verdict.point, "missed", 0, closeness=verdict.closeness)
    return verdict


def _quoted(verdict: Verdict, answer: Screened) -> Verdict:
    if verdict.span is None:
        return verdict
    span = trimmed(answer.text, verdict.span)
    return replace(verdict, span=span, quote=answer.original[slice(*span)])
