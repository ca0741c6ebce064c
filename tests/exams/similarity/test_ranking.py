"""Who is flagged, and who is not."""

import re

from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.similarity.index import MOST_PARTNERS
from studyhall.exams.similarity.matches import side_by_side
from studyhall.exams.similarity.questions import task_of
from studyhall.exams.similarity.ranking import compare_class
from studyhall.exams.similarity.task import SetTask
from studyhall.exams.similarity.traits import MOST_CHARACTERS
from tests.support.copying import DISGUISED, ORIGINAL, unrelated

PYTHON = SetTask("python")


def honest(count, before=""):
    return {f"honest {number}": before + unrelated(number) for number in range(count)}


def flagged(programs, task=PYTHON):
    return [(pair.a, pair.b) for pair in compare_class(programs, task).pairs if pair.flagged]


def test_a_disguised_copy_is_found_in_a_class_and_alone():
    pair = {"a": ORIGINAL, "b": DISGUISED}
    assert flagged(pair) == flagged(honest(30) | pair | {"blank": " ", "also blank": " "}) == [("a", "b")]
    assert flagged({"a": ORIGINAL, "b": unrelated(0)}) == []


def test_the_order_of_the_class_does_not_matter():
    programs = honest(9) | {"a": ORIGINAL, "b": DISGUISED, "c": ORIGINAL}
    assert compare_class(programs, PYTHON) == compare_class(dict(reversed(programs.items())), PYTHON)


def test_starter_code_does_not_count_wherever_the_question_gives_it():
    programs = {name: ORIGINAL + unrelated(name, 2) for name in "ab"}
    assert flagged(programs) == [("a", "b")]
    question = {"id": "1", "language": "python", "text": "Rank them.", "points": 1}
    fenced = f"Use this:\n```python\n{ORIGINAL}```"
    for given in (
        {"starter": ORIGINAL},
        {"setup": ORIGINAL},
        {"files": {"m.py": ORIGINAL}},
        {"text": fenced},
    ):
        assert flagged(programs, task_of(CodeQuestion(**question | given))) == []
    assert flagged(programs, task_of(CodeQuestion(**question, solution=ORIGINAL))) == [("a", "b")]


def test_what_the_question_says_to_print_does_not_count():
    prompts = [f"Please enter the {side} of the box in metres" for side in ("width", "height", "depth")]
    program = "".join(
        f"{name} = float(input('{text}: '))\n" for name, text in zip("whd", prompts, strict=True)
    )
    programs = dict.fromkeys("ab", program + "print('The volume of the box is', w * h * d)")
    assert flagged(programs) == [("a", "b")]
    assert flagged(programs, SetTask("python", wording=" ".join(prompts) + " The volume is")) == []


def test_what_most_of_the_class_writes_does_not_count():
    assert flagged(honest(20, before=ORIGINAL) | {"other": unrelated(99)}) == []


def test_a_five_line_exercise_is_too_small_to_tell():
    answer = "n = int(input())\ns = 0\nfor i in range(1, n + 1):\n    s += i\nprint(s)\n"
    answers = [answer, answer.replace("s", "total"), "n = int(input())\nprint(n * (n + 1) // 2)"]
    for size in (2, 5, 40):
        found = compare_class({str(at): answers[at % 3] for at in range(size)}, PYTHON)
        assert found.too_small
        assert not any(pair.flagged for pair in found.pairs)


def test_a_source_that_most_of_the_class_copied_is_not_excused_as_common():
    copies = {f"copy {at}": re.sub(r"\bbest\b", f"top{at}", ORIGINAL) for at in range(24)}
    for others in ({}, honest(6)):
        [group] = compare_class(copies | {"disguised": DISGUISED} | others, PYTHON).groups
        assert set(group.members) == {*copies, "disguised"}
        assert group.is_widespread


def test_a_huge_group_is_whole_though_not_every_pair_of_it_is_made():
    found = compare_class(dict.fromkeys(map(str, range(400)), ORIGINAL) | honest(100), PYTHON)
    assert [len(group.members) for group in found.groups] == [400]
    assert len(found.pairs) <= 400 * MOST_PARTNERS


def test_a_program_that_is_cut_short_is_named():
    programs = {"long": ORIGINAL + " " * MOST_CHARACTERS, "short": DISGUISED}
    assert compare_class(programs, PYTHON).cut_short == ("long",)


def test_moved_lines_are_matched_and_dead_ones_told_apart():
    likeness = compare_class(honest(5) | {"a": ORIGINAL, "b": DISGUISED}, PYTHON)
    sides = side_by_side(ORIGINAL, DISGUISED, PYTHON, likeness)

    def line(files, part):
        [file] = files
        [row] = [row for row, text in enumerate(file.text.split("\n")) if part in text]
        return file.lines[row]

    for part in ("partition", "0.375", "ljust"):
        assert line(sides.a, part).match == line(sides.b, part).match is not None
    assert line(sides.a, "partition").match != line(sides.a, "0.375").match
    assert {line(sides.b, part).sort for part in ("a % b", "unused", "debug")} == {"dead"}
    assert "avrage <b>" in sides.peculiar
