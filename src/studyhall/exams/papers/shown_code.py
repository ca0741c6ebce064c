"""As much of a question's files and tests as is worth sending to a student's page."""

from collections.abc import Mapping, Sequence

from studyhall.exams.papers.program_files import as_binary
from studyhall.exams.papers.program_tests import CodeTest

MOST_SHOWN_TESTS = 50
SHOWN_OF_A_TEST = 2000
SHOWN_OF_ALL_FILES = 100_000
_CUT = "…"


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most] + _CUT


def shown_files(files: Mapping[str, str]) -> dict[str, str | None]:
    """None for one that is not text. Short ones come whole, and the others share the room left."""
    texts = {name: text for name, text in files.items() if not text.startswith(as_binary(b""))}
    shown: dict[str, str | None] = dict.fromkeys(files)
    room = SHOWN_OF_ALL_FILES
    for done, name in enumerate(sorted(texts, key=lambda name: len(texts[name]))):
        share = room // (len(texts) - done)
        shown[name] = _cut(texts[name], share)
        room -= min(len(texts[name]), share)
    return shown


def shown_tests(tests: Sequence[CodeTest]) -> tuple[CodeTest, ...]:
    return tuple(map(_shown_test, tests[:MOST_SHOWN_TESTS]))


def _shown_test(test: CodeTest) -> CodeTest:
    texts = {name: text for name, text in test if isinstance(text, str)}
    cut = {name: _cut(text, SHOWN_OF_A_TEST) for name, text in texts.items()}
    for name, blob in (("input", test.input_blob), ("output", test.output_blob)):
        if blob:
            cut[name] = texts.get(name, "")[:SHOWN_OF_A_TEST].removesuffix(_CUT) + _CUT
    return test.model_copy(update=cut | {"input_blob": None, "output_blob": None})
