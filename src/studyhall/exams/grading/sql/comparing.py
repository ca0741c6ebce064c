"""Compares all that an answer did on one set of data with what the solution did."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from studyhall.exams.grading.sql.cells import CellRule
from studyhall.exams.grading.sql.differences import Difference, gravest
from studyhall.exams.grading.sql.results import compare_rows
from studyhall.exams.grading.sql.shapes import CheckJudge
from studyhall.exams.grading.sql.states import State, state_differences
from studyhall.sql.outcomes import RowSet, SqlOutcome


def is_probed(expected: SqlOutcome) -> bool:
    """The test's code gives something to compare."""
    return expected.after is not None and bool(expected.after.results or expected.after.failure)


@dataclass(frozen=True)
class Comparer:
    rule: CellRule
    checks_agree: CheckJudge = lambda *_: None
    tries_triggers: bool = False
    """Some test of the question does, so their text need not be the same in the others."""

    def difference(self, expected: SqlOutcome, got: SqlOutcome, before: State) -> Difference | None:
        """Of runs that did not fail."""
        return gravest(self._differences(expected, got, before))

    def _differences(
        self, expected: SqlOutcome, got: SqlOutcome, before: State
    ) -> Iterator[Difference | None]:
        if expected.results:  # a look at the table after changing it does no harm
            yield from self._results(expected.results, got.results)
        tried = {
            "has_triggers": is_probed(expected),
            "other_triggers": is_probed(expected) or self.tries_triggers,
        }
        if expected.changes or got.changes:
            wanted, own = (one.state if one.changes else before for one in (expected, got))
            for one in state_differences(wanted, own, before, self.rule, self.checks_agree):
                yield None if tried.get(one.kind) else one
        if expected.after and got.after:
            yield from self._test_code(expected.after, got.after)

    def _results(self, expected: Sequence[RowSet], got: Sequence[RowSet]) -> Iterator[Difference | None]:
        counts: dict[str, str | int] = {"expected": len(expected), "got": len(got)}
        if len(got) == len(expected):
            yield from (compare_rows(*pair, self.rule) for pair in zip(expected, got, strict=True))
        elif len(got) < len(expected):
            yield Difference("result_count" if got else "no_result", counts, is_sure=not got)
        else:
            rest = iter(got)
            has_all = all(
                any((found := compare_rows(one, own, self.rule)) is None or not found.is_sure for own in rest)
                for one in expected
            )
            yield Difference("result_count", counts, is_sure=not has_all, rows=(expected[-1], got[-1]))

    def _test_code(self, expected: SqlOutcome, got: SqlOutcome) -> Iterator[Difference | None]:
        """It may be meant to fail, as when it tries a row that a constraint should refuse."""
        steps = [one.failure and one.failure.step for one in (expected, got)]
        texts = [step and step.statement and step.statement.span for step in steps]
        if bool(expected.failure) != bool(got.failure) or texts[0] != texts[1]:
            yield Difference("test_code_failed" if got.failure else "test_code_allowed")
            return
        for found in self._results(expected.results, got.results):
            yield replace(found, kind="test_code_rows") if found and found.is_sure else found
