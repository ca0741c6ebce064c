"""Takes long test data out of a paper, which every save and page reads, and puts it back for a run."""

from collections.abc import Callable, Iterator
from hashlib import sha256
from typing import Any

from studyhall.exams.kinds.code import CodeQuestion, code_questions
from studyhall.exams.papers.data_references import DataReference
from studyhall.exams.papers.program_tests import CodeTest
from studyhall.exams.papers.schema import Paper

KEPT_INLINE = 64_000
"""Characters for each question. So that a change to one question moves no other's data, it is not shared."""
START = 200
FIELDS = ("input", "output")


def long_texts(question: CodeQuestion) -> dict[tuple[int, str], str]:
    """The longest, by test and field, without which the question is short enough."""
    texts = {
        (at, field): getattr(test, field) or "" for at, test in enumerate(question.tests) for field in FIELDS
    }
    left, taken = sum(map(len, texts.values())), {}
    for place, text in sorted(texts.items(), key=lambda item: -len(item[1])):
        if left <= KEPT_INLINE or len(text) <= 2 * START:
            break
        taken[place] = text
        left -= len(text) - START
    return taken


def parted(paper: Paper) -> tuple[Paper, dict[str, str]]:
    """The paper with references, and the texts that it gave up, by digest."""
    texts: dict[str, str] = {}

    def part(question: CodeQuestion) -> CodeQuestion:
        tests = list(question.tests)
        for (at, field), text in long_texts(question).items():
            data = text.encode(errors="replace")
            reference = DataReference(digest=sha256(data).hexdigest(), size=len(data))
            texts[reference.digest] = text
            tests[at] = tests[at].model_copy(update={field: text[:START], f"{field}_blob": reference})
        return question.model_copy(update={"tests": tuple(tests)})

    return with_programs(paper, part), texts


def made_whole(
    question: CodeQuestion, read: Callable[[DataReference], str], *, visible_only: bool = False
) -> CodeQuestion:
    def whole(test: CodeTest) -> CodeTest:
        changes: dict[str, Any] = {}
        for field, reference in test.references.items():
            changes |= {field: read(reference), f"{field}_blob": None}
        return test.model_copy(update=changes)

    tests = (test if visible_only and test.hidden else whole(test) for test in question.tests)
    return question.model_copy(update={"tests": tuple(tests)})


def with_programs(paper: Paper, change: Callable[[CodeQuestion], CodeQuestion]) -> Paper:
    questions = (change(one) if isinstance(one, CodeQuestion) else one for one in paper.questions)
    return paper.model_copy(update={"questions": tuple(questions)})


def references_in(paper: Paper) -> Iterator[tuple[str, DataReference]]:
    """Each with the id of its question."""
    for question in code_questions(paper.questions).values():
        yield from ((question.id, one) for test in question.tests for one in test.references.values())


def data_size(paper: Paper) -> int:
    """Of all its tests' inputs and outputs, wherever they are kept."""
    tests = (test for question in code_questions(paper.questions).values() for test in question.tests)
    inline = sum(len(test.input) + len(test.output or "") for test in tests)
    return inline + sum(reference.size for _, reference in references_in(paper))
