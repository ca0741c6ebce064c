"""The Aiken format: a stem, lettered options, and `ANSWER: B`."""

import re

from studyhall.exams.papers.importing.found import Found
from studyhall.exams.papers.labels import leading_number
from studyhall.exams.papers.lines import Line, text_of
from studyhall.exams.papers.notation import read_letters
from studyhall.exams.papers.options import find_options

_ANSWER = re.compile(r"(?im)^[ \t]*(?:ANSWER|答案)[ \t]*[:：](.*)$")


def looks_like_aiken(text: str) -> bool:
    """Numbered questions are left to the reader of documents, which knows more types."""
    numbers = (leading_number(line) for line in text.split("\n")[:200])
    return bool(_ANSWER.search(text)) and not any(
        number and number.value == "1" and number.style for number in numbers
    )


def read_aiken(text: str) -> list[Found]:
    found = []
    parts = [*_ANSWER.split(text), ""]
    for block, key in zip(parts[::2], parts[1::2], strict=True):
        if not block.strip():
            continue
        options = find_options([Line(line) for line in block.strip().split("\n")])
        if options is None or text_of(options.after):
            found.append(Found({"type": "single", "text": block.strip()}))
            continue
        letters = sorted(read_letters(key, "".join(options.texts)) or ())
        fields = {"text": text_of(options.before), "options": options.texts}
        if len(letters) > 1:
            found.append(Found({**fields, "type": "multiple", "answer": letters}))
        else:
            found.append(Found({**fields, "type": "single", "answer": min(letters, default=None)}))
    return found
