"""A document's programming question: its language, tests and solution."""

from dataclasses import replace
from typing import Any

from studyhall.exams.papers.importing.found import Note
from studyhall.exams.papers.importing.frames import Surround
from studyhall.exams.papers.importing.gaps import take_gaps
from studyhall.exams.papers.importing.judge_programs import judge_program_in
from studyhall.exams.papers.importing.programs import (
    fenced_text,
    language_in,
    language_of_fence,
    unlabelled_solution,
)
from studyhall.exams.papers.importing.sample_blocks import block_at, samples_end
from studyhall.exams.papers.importing.samples import samples_in
from studyhall.exams.papers.lines import Line, text_of
from studyhall.exams.papers.program_tests import LANGUAGE_ALIASES, CodeLanguage


def code_fields(
    stem: list[Line], answer: list[Line], notes: list[Note], language: CodeLanguage | None
) -> dict[str, Any]:
    """`language` is the paper's."""
    taken = [take_gaps(line, brackets=False) for line in stem]
    if any(gap for _, gaps in taken for gap in gaps) and not answer:
        answer = stem[1:]
    stem = [replace(line, text=text) for line, (text, _) in zip(stem, taken, strict=True)]
    judge = judge_program_in(stem)
    account = ""
    if not text_of(answer):
        given_until = max(samples_end(stem), judge.end if judge else 0)
        cut = unlabelled_solution(stem, given_until)
        stem, answer = stem[:cut], stem[cut:]
        programs = [row for row, line in enumerate(answer) if line.fence in LANGUAGE_ALIASES]
        if given_until and programs and len(program := block_at(answer, programs[0])) < len(answer):
            account, answer = fenced_text(answer) if text_of(answer) != text_of(program) else "", program
        notes += [Note("solution_moved", text_of(answer))] if answer else []
    solution = text_of([line for line in answer if line.fence is not None] or answer).replace("\xa0", " ")
    text = fenced_text(stem)
    named = language_of_fence([*answer, *stem]) or language_in(f"{solution}\n{text}", language)
    if judge:  # a judge's page calls any program C++
        named = language_in(f"{text_of(judge.lines)}\n{solution}", language) or named
    if named in {None, "sql"}:
        named = "python"
        notes.append(Note("language"))
    assert named
    fields = {"type": "code", "text": text, "language": named, "solution": solution, "explanation": account}
    samples = samples_in(stem, named, has_judge=judge is not None)
    frame = judge.frame(named) if judge else Surround("")
    if isinstance(frame, str):
        notes.append(Note("judge_program", frame))
        return fields
    notes += [Note("samples")] if samples.tests else []
    notes += [Note("unclear_sample", line) for line in samples.unclear]
    return fields | {"setup": frame.setup, "tests": [test | {"code": frame.code} for test in samples.tests]}
