"""A paper's lines, and what can be told of a numbered one from the lines around it."""

from studyhall.exams.papers.importing.layout import plain_lines
from studyhall.exams.papers.importing.line_cues import answer_start, answered_number
from studyhall.exams.papers.importing.marks import marked_options
from studyhall.exams.papers.importing.problem_pages import sealed_rows
from studyhall.exams.papers.labels import Number, leading_number, section_of
from studyhall.exams.papers.lines import Line

LOOK_AHEAD = 200
_QUESTION_STYLES = {".", "、", ")", ":", "。", "named", "()"}


def _number(line: Line) -> Number | None:
    number = leading_number(line.text) if line.fence is None and not answered_number(line) else None
    return number if number and number.value.isdigit() and number.style in _QUESTION_STYLES else None


class Rows:
    def __init__(self, source: list[Line]) -> None:
        self.source = source
        placed = [(at, part) for at, line in enumerate(source) for part in plain_lines(line)]
        self.origins = [*(at for at, _ in placed), len(source)]
        """For each row, the place in `source` of its line or table."""
        self.lines = [line for _, line in placed]
        self.sealed = sealed_rows(self.lines)
        """The rows that begin no question, section or list of answers."""
        self.numbers = [None if row in self.sealed else _number(line) for row, line in enumerate(self.lines)]
        self._are_sections = [bool(section_of(line.text)) for line in self.lines]

    def origin(self, row: int) -> Line:
        return self.source[self.origins[row]]

    def below(self, row: int) -> int | None:
        return next((r for r in range(row + 1, len(self.lines))[:5] if not self.lines[r].is_empty), None)

    def is_introduced(self, row: int) -> bool:
        """Whether a colon or an answer's label leads into it."""
        above = next((line for line in self.lines[max(row - 6, 0) : row][::-1] if not line.is_empty), Line())
        return above.text.rstrip().endswith((":", "：")) or answer_start(above) == len(above.text)

    def block(self, row: int) -> list[Line]:
        """The lines from a number up to the next, other than those of its parts."""
        own = self.numbers[row]
        for end in range(row + 1, min(row + 60, len(self.lines))):
            later = self.numbers[end]
            if (later and own and (later.style != "()" or own.style == "()")) or self._are_sections[end]:
                return self.lines[row:end]
        return self.lines[row : row + 60]

    def is_whole(self, row: int) -> bool:
        """Whether the number has options or an answer of its own."""
        block = self.block(row)
        return any(answer_start(line) is not None for line in block[1:]) or bool(marked_options(block))

    def later_numbers(self, row: int) -> list[int]:
        """The numbers of this one's style that follow it in its section."""
        own, values = self.numbers[row], []
        for later in range(row + 1, min(row + LOOK_AHEAD, len(self.lines))):
            if self._are_sections[later]:
                break
            if own and (number := self.numbers[later]) and number.style == own.style:
                values.append(int(number.value))
        return values

    def is_list(self, row: int) -> bool:
        return self.later_numbers(row)[:1] == [2]

    def recurs(self, row: int, value: int) -> bool:
        """Whether the value comes below, before the numbers begin again."""
        return next((later for later in self.later_numbers(row) if later in {1, value}), None) == value

    def after_run(self, row: int) -> int | None:
        """The number that follows the run which begins here at 1."""
        return next((value for count, value in enumerate(self.later_numbers(row), 2) if value != count), None)
