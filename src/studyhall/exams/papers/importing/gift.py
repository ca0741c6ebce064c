"""Moodle's GIFT format."""

import re

from studyhall.exams.papers.importing.found import Found, Note
from studyhall.exams.papers.importing.gaps import GAP
from studyhall.exams.papers.importing.weighted import Weighted, accepted, html_text, set_choice, weight_of

# While a question is taken apart, its escaped characters wait in the private use area.
_ESCAPED = {character: chr(0xF8E0 + place) for place, character in enumerate("~=#{}:\\n")}
_RESTORE = str.maketrans({held: character.replace("n", "\n") for character, held in _ESCAPED.items()})
_FORMAT = re.compile(r"\s*\[(html|moodle|plain|markdown)\]")
_ANSWER = re.compile(r"([=~])\s*(?:%(-?[\d.]+)%)?([^=~#]*)")


def looks_like_gift(text: str) -> bool:
    return bool(re.search(r"(?m)^::.{1,200}::|^\$CATEGORY:|\{\s*(?:[=~]\S|(?:T|F|TRUE|FALSE)\s*[}#])", text))


def read_gift(text: str) -> list[Found]:
    found, category = [], ""
    held = re.sub(r"\\([~=#{}:\\n])", lambda escape: _ESCAPED[escape[1]], text)
    lines = [line if line.strip() else "" for line in held.split("\n") if not line.lstrip().startswith("//")]
    for block in filter(None, map(str.strip, "\n".join(lines).split("\n\n"))):
        if block.startswith("$CATEGORY:"):
            path, _, block = block.partition("\n")
            category = path.removeprefix("$CATEGORY:").split("/")[-1].strip()
        if block:
            found.append(_question(block, category))
    return found


def _text(raw: str, *, html: bool = False) -> str:
    stated = _FORMAT.match(raw)
    text = raw[stated.end() if stated else 0 :].strip().translate(_RESTORE)
    return html_text(text) if (stated[1] == "html" if stated else html) else text


def _question(block: str, category: str) -> Found:
    title, rest = ("", block)
    if block.startswith("::") and block.count("::") > 1:
        _, title, rest = block.split("::", 2)
    before, _, rest = rest.partition("{")
    body, closed, after = rest.partition("}")
    body, _, feedback = body.partition("####")
    stem = before + GAP + after if after.strip() else before
    html = before.lstrip().startswith("[html]")
    fields = {"text": _text(stem) or _text(title), "explanation": _text(feedback, html=html)}
    found = Found({**fields, "tags": [category] if category else []})
    if "<img" in stem:
        found.notes.append(Note("picture"))
    if closed:
        _set_answers(found, body.strip(), html=html)
    return found


def _set_answers(found: Found, body: str, *, html: bool) -> None:
    verdict = body.split("#")[0].strip().upper()
    numeric = body.startswith("#")
    body = body.removeprefix("#").strip()
    answers = [
        Weighted(_text(text, html=html and "~" in body), weight_of(weight) if weight else 100 * (mark == "="))
        for mark, weight, text in _ANSWER.findall(body if body[:1] in "=~" else f"={body}")
    ]
    if not body:
        found.fields["type"] = "short"
    elif numeric:
        if any(re.search(r"\.\.|:[0.]*[1-9]", answer.text) for answer in answers):
            found.notes.append(Note("tolerance", body))
        exact = [
            answer._replace(text=answer.text.split(":")[0]) for answer in answers if ".." not in answer.text
        ]
        texts = accepted(found, exact)
        found.fields |= {"type": "blank", "answer": [texts] if texts else []}
    elif "~" in body:
        set_choice(found, answers, single="=" in body)
    elif verdict in {"T", "TRUE", "F", "FALSE"}:
        found.fields |= {"type": "true_false", "answer": verdict[0] == "T"}
    elif "->" not in body:
        found.fields |= {"type": "blank", "answer": [accepted(found, answers)], "case_sensitive": False}
