"""Runs a student's program on input of their own. No test takes part, so nothing of one can show."""

import signal
from dataclasses import replace

from studyhall.core.display import shortened
from studyhall.core.messages import Message
from studyhall.exams.grading.code.programs import case_of, limits_of, program_of
from studyhall.exams.grading.drafts import Evidence
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_tests import CodeTest
from studyhall.sandbox import Limits, Run, Sandbox

SHOWN_OUTPUT = 20_000
SHOWN_ERRORS = 4000


def run_on_input(sandbox: Sandbox, question: CodeQuestion, source: str, typed: str) -> list[Evidence]:
    """What it printed, and how it ended. Raises `Unavailable` if the fault is not the program's."""
    limits = replace(limits_of(question), output_bytes=Limits.output_bytes)  # theirs follows hidden outputs
    line_ended = typed if typed.endswith("\n") or not typed else f"{typed}\n"
    case = case_of(question, CodeTest(input=line_ended))
    execution = sandbox.run(program_of(question, source), [case], limits)
    if execution.compile_error is not None:
        words = shortened(execution.compile_error, SHOWN_ERRORS)
        return [Evidence(outcome="missed", message=Message("exams.code_not_compiled"), detail=words)]
    [run] = execution.runs
    found = [_shown("printed" if run.stdout else "printed_nothing", run.stdout)]
    if question.writes:
        found.append(
            _shown("no_file" if run.collected is None else "file", run.collected, name=question.writes)
        )
    if run.ending == "finished" and run.stderr:
        found.append(_shown("errors", run.stderr))
    return [*found, _ending(run)]


def _shown(key: str, text: str | None, **params: str) -> Evidence:
    message = Message(f"exams.trial_{key}", params)
    return Evidence(outcome="note", message=message, detail=shortened(text or "", SHOWN_OUTPUT))


def _ending(run: Run) -> Evidence:
    """A normal end is no `met`, which would look like a test that was passed."""
    if run.ending == "finished":
        return _shown("finished", "")
    if run.ending != "crashed":
        message = Message(f"exams.trial_{run.ending}")
    elif 0 < -run.status < signal.NSIG:
        message = Message("exams.trial_signal", {"name": signal.strsignal(-run.status) or -run.status})
    else:
        message = Message("exams.trial_crashed", {"status": run.status})
    return Evidence(outcome="missed", message=message, detail=_both_ends(run.stderr))


def _both_ends(errors: str) -> str:
    """Python says last what went wrong, and Java and Node say it first."""
    half = SHOWN_ERRORS // 2
    return errors if len(errors) <= SHOWN_ERRORS else f"{errors[:half]}\n…\n{errors[-half:]}"
