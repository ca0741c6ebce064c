"""Tries sets of data against the near misses, goes on from the promising ones, and keeps the few best."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from studyhall.core.messages import Message
from studyhall.exams.grading.sql.generating.samples import DataSample
from studyhall.exams.grading.sql.generating.trials import COPIED, SampleResult, SampleTrials
from studyhall.exams.grading.sql.generating.writing import as_setup
from studyhall.exams.grading.sql.reference import run_solution
from studyhall.exams.kinds.code import MOST_TESTS, CodeQuestion
from studyhall.exams.papers.program_tests import CodeTest
from studyhall.sandbox import Sandbox

MOST_SETS = 6
_ROUNDS = 10
_RUNS_IN_A_ROUND, _MOST_RUNS = 400, 3000
"""Work is counted and not timed, so that a seed always gives the same data."""
_FEWEST_SETS, _MOST_SETS_IN_A_ROUND = 12, 40
_MANY_ROWS = 2000


@dataclass(frozen=True)
class HiddenData:
    tests: tuple[CodeTest, ...]
    """To add to the question's. If it had none, the first is the visible one that it had in effect."""
    message: Message
    survivors: tuple[str, ...]


def hidden_data(sandbox: Sandbox, question: CodeQuestion, seed: int = 0) -> HiddenData:
    """Raises `BrokenQuestionError`."""
    chance = random.Random(seed)
    trials = SampleTrials(sandbox, question, chance)
    likely = {at for at, one in enumerate(trials.misses) if one.is_likely}
    alive = trials.uncaught()
    useful = _search(trials, alive, likely, chance)
    found = [one for one in trials.run(useful, alive) if one.is_fair]
    sets: list[DataSample] = []
    while len(sets) < min(MOST_SETS, MOST_TESTS - len(question.all_tests)) and any(
        one.caught & alive for one in found
    ):
        best = max(found, key=lambda one: (_worth(one.caught & alive, likely), -len(one.sample.rows)))
        sets.append(best.sample)
        alive -= best.caught
    tests = tuple(CodeTest(setup=as_setup(one, trials.plans, trials.dialect), hidden=True) for one in sets)
    tests = (CodeTest(),) * bool(tests and not question.tests) + tests
    run_solution(sandbox, question.model_copy(update={"tests": (*question.tests, *tests)}))
    survivors = tuple(dict.fromkeys(trials.misses[at].label for at in sorted(likely & alive)))
    counts = {"count": len(sets), "caught": len(likely - alive), "total": len(likely)}
    key = "sql_data_made" if sets else "sql_data_none" if alive & {COPIED, *likely} else "sql_data_enough"
    return HiddenData(tests, Message(f"exams.{key}", counts), survivors)


def _search(
    trials: SampleTrials, wanted: set[int], likely: set[int], chance: random.Random
) -> list[DataSample]:
    """For each near miss that was caught, a few of the sets that did it."""
    alive, idle_rounds, runs, sampler = {*wanted}, 0, 0, trials.sampler
    tried: list[SampleResult] = []
    useful: list[DataSample] = []
    is_large = sum(len(one.rows) for one in trials.plans.values()) > _MANY_ROWS
    for _ in range(2 if is_large else _ROUNDS):
        if not alive or runs >= _MOST_RUNS or idle_rounds >= (4 if alive & likely else 2):
            break
        count = min(max(_RUNS_IN_A_ROUND // (len(alive) + 4), _FEWEST_SETS), _MOST_SETS_IN_A_ROUND)
        starts = _promising(tried, alive)
        samples = [
            sampler.near(chance.choice(starts)) if starts and chance.random() < 0.75 else sampler.drawn()
            for _ in range(_FEWEST_SETS if is_large else count)
        ]
        results = trials.run([one for one in samples if one], alive)
        tried += results
        runs += len(samples) * (len(alive) + 4)
        fair = sorted((one for one in results if one.is_fair), key=lambda one: -len(one.caught))
        idle_rounds = 0 if any(one.caught for one in fair) else idle_rounds + 1
        for rank, one in enumerate(fair):
            if one.caught & alive or (one.caught and rank < 3):
                useful.append(one.sample)
                alive -= one.caught
    return useful


def _promising(tried: Sequence[SampleResult], alive: set[int]) -> list[DataSample]:
    """Of those that came furthest: some that would catch more if fair, the latest, and the smallest."""
    found: list[SampleResult] = []
    for is_emptied in (False, True):
        kind = [one for one in reversed(tried) if bool(one.sample.emptied) == is_emptied]
        furthest = max((one.progress for one in kind), default=0)
        kind = [one for one in kind if one.progress == furthest]
        found += [one for one in kind if one.caught & alive][:2]
        found += sorted(kind, key=lambda one: (not one.is_fair, not one.caught))[:4]
        found += sorted(kind, key=lambda one: (not one.is_fair, len(one.sample.rows)))[:2]
    return [one.sample for one in found]


def _worth(caught: set[int], likely: set[int]) -> int:
    return sum(3 if at == COPIED or at in likely else 1 for at in caught)
