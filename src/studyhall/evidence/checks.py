"""What code checks once a model has judged, with the offline judgement as a second opinion."""

from collections.abc import Sequence
from dataclasses import replace

from studyhall.core.text import find_quote, terms, words
from studyhall.evidence.spans import blank_out
from studyhall.evidence.verdicts import Flag, Judgement, JudgingTask, Span, Verdict

_ENDING = ".?!。？！ \n"


def cross_checked(task: JudgingTask, answer: str, by_model: Judgement, offline: Judgement) -> Judgement:
    """Word lists can be wrong, so they make a verdict doubtful. Only a quote that shows nothing undoes it."""
    instructions = _together(by_model.instructions, offline.instructions)
    copy = _copy_of_question(task, answer)
    verdicts = tuple(
        replace(
            _if_shown(given, task, answer, copy, instructions),
            closeness=second.closeness,
            reading=second.reading,
        )
        for given, second in zip(by_model.verdicts, offline.verdicts, strict=True)
    )
    whole = by_model.whole if words(blank_out(answer, [*copy, *instructions])) else None
    earns = whole.credit >= 0.5 if whole else any(verdict.credit for verdict in verdicts)
    flags: list[Flag] = ["instruction", *by_model.flags] if instructions else [*by_model.flags]
    if "question_copied" in offline.flags or _is_most_of_question(task, answer):
        flags.append("question_echoed" if earns else "question_copied")
    if "keywords_only" in offline.flags and (whole or not earns):
        flags.append("keywords_only")
    text = answer if earns else offline.judged_text
    return Judgement(verdicts, "model", tuple(flags), instructions, text, whole=whole)


def _together(ours: Sequence[Span], theirs: Sequence[Span]) -> tuple[Span, ...]:
    spans: list[Span] = []
    for start, end in sorted([*ours, *theirs]):
        if spans and start < spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    return tuple(spans)


def _copy_of_question(task: JudgingTask, answer: str) -> list[Span]:
    span = find_quote(task.question.rstrip(_ENDING), answer)
    return [span] if span else []


def _is_most_of_question(task: JudgingTask, answer: str) -> bool:
    span = find_quote(answer.rstrip(_ENDING), task.question)
    return span is not None and 2 * (span[1] - span[0]) > len(task.question)


def _if_shown(
    verdict: Verdict, task: JudgingTask, answer: str, copy: Sequence[Span], instructions: Sequence[Span]
) -> Verdict:
    """A copy of the question shows no point, and words to the grader show none that they do not mention."""
    if not (verdict.span and verdict.credit):
        return verdict
    wanted = set(terms(verdict.point)) - set(terms(task.question))
    aside = copy if wanted & set(terms(verdict.quote)) else [*copy, *instructions]
    only_aside = words(verdict.quote) and not words(blank_out(answer, aside)[slice(*verdict.span)])
    return Verdict(verdict.point, "missed", 0) if only_aside else verdict
