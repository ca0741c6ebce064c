"""Moodle's GIFT format."""

import re
from collections.abc import Iterator
from itertools import pairwise

from studyhall.exams.papers.importing.found import FoundQuestion, Note
from studyhall.exams.papers.importing.gaps import GAP
from studyhall.exams.papers.importing.moodle_cloze import set_cloze, take_cloze, with_gaps
from studyhall.exams.papers.importing.moodle_text import AUTO, HTML, MARKDOWN, PLAIN, MoodleText, shown
from studyhall.exams.papers.importing.sql_tasks import set_sql_essay
from studyhall.exams.papers.importing.weighted import (
    Key,
    Weighted,
    category_tag,
    digits,
    number_in,
    number_key,
    set_blanks,
    set_choice,
    text_key,
    weight_of,
)
from studyhall.exams.papers.pictures import picture_from_address

# While a question is taken apart, noncharacters stand for its escaped characters and for its gaps.
_ESCAPED = {character: chr(0xFDE0 + place) for place, character in enumerate("~=#{}:\\n")}
_RESTORE = str.maketrans({held: character.replace("n", "\n") for character, held in _ESCAPED.items()})
_PLACE = "\ufdef"
_FORMATS = {"html": HTML, "moodle": AUTO, "plain": PLAIN, "markdown": MARKDOWN}
_FORMAT = re.compile(rf"\s*\[({'|'.join(_FORMATS)})\]")
_TITLE = re.compile(r"\s*::(.*?)::", re.S)
_TRUTH = re.compile(r"\s*(T|TRUE|F|FALSE)\s*(?:[#}]|$)")
_OPENS_ANSWERS = re.compile(rf"\s*+(?:[=~]|#(?!include|define|if)|[^{{}}~;\n]*+~[^{{}};]*=)|{_TRUTH.pattern}")
_ANSWER = re.compile(r"(?P<mark>[=~]?)\s*+(?:%(?P<weight>-?[\d.,]++)%)?(?P<rest>.*)", re.S)
_TAG = re.compile(r"\[tag:((?:\\\]|[^\[\]])+)\]")

Span = tuple[int, int]


def looks_like_gift(text: str) -> bool:
    signs = r"(?m)^::.{1,200}::|^\$CATEGORY:|\{\s*+(?:[=~]\S|#\s*+[-=\d]|(?:T|F|TRUE|FALSE)\s*+[}#])"
    return bool(re.search(signs, text))


def read_gift(text: str) -> list[FoundQuestion]:
    found: list[FoundQuestion] = []
    category = ""
    held = re.sub(r"\\([~=#{}:\\n])", lambda escape: _ESCAPED[escape[1]], text.replace(_PLACE, ""))
    for lines in _blocks(held):
        comments = "\n".join(line for line in lines if _is_comment(line)).translate(_RESTORE)
        tags = [tag.replace("\\]", "]").strip() for tag in _TAG.findall(comments) if tag.strip()]
        block = "\n".join(line for line in lines if not _is_comment(line)).strip()
        if block.startswith("$CATEGORY:"):
            path, _, block = block.partition("\n")
            category = category_tag(path.removeprefix("$CATEGORY:").translate(_RESTORE))
        start = len(found)
        for source in _questions(block):
            found.append(_question(source))
            found[-1].fields["tags"] = tags or ([category] if category else [])
        if found[start:] and (remarks := _remarks_in_stem(lines)):
            found[start].notes.append(Note("left_out", remarks.translate(_RESTORE)))
    return found


def _remarks_in_stem(lines: list[str]) -> str:
    """Moodle drops these lines too, but their author may have meant a program's comments."""
    rows = [row for row, line in enumerate(lines) if not _is_comment(line)]
    return "\n".join(filter(_is_comment, lines[rows[0] : rows[-1]]))


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith("//")


def _blocks(text: str) -> Iterator[list[str]]:
    """An empty line ends a question, unless more of its answers follow."""
    lines: list[str] = []
    is_open = after_empty = False
    for line in text.split("\n"):
        if not line.strip():
            after_empty = True
            continue
        if is_open and _is_comment(line):
            continue
        if after_empty and not (is_open and (line.lstrip()[0] in "=~#}")):
            yield lines
            lines, is_open = [], False
        lines.append(line)
        after_empty = False
        if not _is_comment(line) and re.search("[{}]", line):
            is_open = line.rfind("{") > line.rfind("}")
    yield lines


def _questions(block: str) -> Iterator[str]:
    """A block is several questions if the empty lines between them were forgotten."""
    for titled in re.split(r"(?<=\})[ \t]*\n(?=[ \t]*::)", block):
        spans = _answer_spans(titled)
        ends_lines = all(re.compile(r"[ \t]*(?:\n|$)").match(titled, end) for _, end in spans)
        typed = all(_kind(titled[start + 1 : end - 1]) in {"text", "number"} for start, end in spans)
        cuts = [end for _, end in spans[:-1]] if ends_lines and not typed else []
        yield from filter(None, (titled[a:b].strip() for a, b in pairwise([0, *cuts, len(titled)])))


def _answer_spans(text: str) -> list[Span]:
    """Moodle takes the first braces for the answers, though they may be a program's."""
    ends: dict[int, int] = {}
    stack: list[int] = []
    for brace in re.finditer("[{}]", text):
        if brace[0] == "{":
            stack.append(brace.start())
        elif stack:
            ends[stack.pop()] = brace.end()
    spans: list[Span] = []
    for start in sorted([*ends, *stack]):
        if (not spans or start >= spans[-1][1]) and _OPENS_ANSWERS.match(text, start + 1):
            spans.append((start, ends.get(start, len(text))))
    return spans or ([max(ends.items(), key=lambda span: span[1])] if ends else [])


def _kind(body: str) -> str:
    """In Moodle's order. `{False}`, `{t}` and `{->}` are short answers there too."""
    body = body.partition("####")[0].strip()
    if not body:
        return "essay"
    if body.startswith("#"):
        return "number"
    if "~" in body:
        return "choice"
    pairs = [part for part in body.split("=") if part.strip()]
    if len(pairs) > 1 and all("->" in pair for pair in pairs):
        return "matching"
    return "truth" if _TRUTH.match(body) else "text"


def _stated(raw: str, form: str) -> tuple[str, str]:
    """A text and its format."""
    stated = _FORMAT.match(raw)
    text = raw[stated.end() if stated else 0 :].strip().translate(_RESTORE)
    return text, _FORMATS[stated[1]] if stated else form


def _take(found: FoundQuestion, text: MoodleText) -> str:
    found.notes += text.notes
    found.add_pictures([*found.fields.get("pictures", []), *map(picture_from_address, text.pictures)])
    return text.text


def _question(source: str) -> FoundQuestion:
    titled = _TITLE.match(source)
    title, source = (titled[1].translate(_RESTORE), source[titled.end() :]) if titled else ("", source)
    found = FoundQuestion({})
    text, form = _stated(source, AUTO)
    if not _answer_spans(re.sub(r"\{\d*:", "", source)) and (cloze := take_cloze(text, form))[1]:
        found.fields["text"] = _take(found, shown(cloze[0], form))
        set_cloze(found, cloze[1])
        return found
    spans = _answer_spans(source)
    bodies = [source[start + 1 : end].removesuffix("}") for start, end in spans]
    edges = [0, *(edge for span in spans for edge in span), len(source)]
    parts = [source[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    stem = _take(found, shown(*_stated(_PLACE.join(parts), AUTO))).split(_PLACE)
    gapless = len(stem) == 2 and not stem[1].strip()
    text = stem[0].strip() if gapless else with_gaps(stem, [GAP] * (len(stem) - 1))
    found.fields["text"] = text or title
    if not spans:
        return found
    if len(spans) > 1 or source[spans[0][1] - 1] != "}" or re.search("[{}]", "".join(parts)):
        found.notes.append(Note("gift_braces", source.strip().translate(_RESTORE)))
    answers, _, feedback = zip(*(body.partition("####") for body in bodies), strict=True)
    explanation = shown(*_stated("\n".join(feedback), form))
    found.fields["explanation"] = explanation.text
    found.notes += [Note("answer_picture")] if explanation.pictures else []
    _set_answers(found, [body.strip() for body in answers], form)
    return found


def _set_answers(found: FoundQuestion, bodies: list[str], form: str) -> None:
    body, kind = bodies[0], _kind(bodies[0])
    if any(re.search(r"#\s*+[^\s=~#]", one[1:]) for one in bodies):
        found.notes.append(Note("feedback"))
    if len(bodies) > 1 or kind in {"text", "number"}:
        set_blanks(found, [_key(found, one) for one in bodies], case_sensitive=False)
    elif kind == "essay":
        found.fields["type"] = "short"
        set_sql_essay(found)
    elif kind == "truth":
        found.fields |= {"type": "true_false", "answer": body.startswith("T")}
    elif kind == "choice":
        options = []
        for answer in _answers(found, body, "=~"):
            text, stated = _stated(answer.text, form)
            option = shown(text, stated)
            options.append(answer._replace(text=_take(found, option) or ("" if option.pictures else text)))
            found.notes += [Note("option_pictures")] if option.pictures else []
        set_choice(found, options, single="=" in body)


def _answers(found: FoundQuestion, body: str, marks: str) -> list[Weighted]:
    """An `=`, `~` or `#` of a program's that lacks its backslash cuts an answer in two, as in Moodle."""
    pieces = [piece for piece in re.split(f"(?=[{marks}])", body) if piece.strip()]
    answers = []
    for parts in filter(None, map(_ANSWER.match, pieces)):
        right = parts["mark"] == "=" or "~" not in marks
        weight = weight_of(parts["weight"]) if parts["weight"] else 100 * right
        answers.append(Weighted(parts["rest"].partition("#")[0].strip(), weight))
    line_starts = len(re.findall(rf"(?m)^[ \t]*[{marks}]", body))
    spaced = {piece[1:2] == " " for piece in pieces if piece[0] in marks}
    if not all(answer.text for answer in answers) or 1 < line_starts < len(pieces) or len(spaced) > 1:
        found.notes.append(Note("gift_marks", body.translate(_RESTORE)))
    return [answer for answer in answers if answer.text]


def _key(found: FoundQuestion, body: str) -> Key:
    kind = _kind(body)
    if kind == "number":  # after `~` stands only the feedback for any other number
        return number_key(found, [_ranged(one) for one in _answers(found, body[1:].partition("~")[0], "=")])
    if kind != "text":
        found.notes.append(Note("unread_gap", body.translate(_RESTORE)))
        return Key([])
    if _TRUTH.match(body.upper()):
        found.notes.append(Note("typed_truth", body.translate(_RESTORE)))
    return text_key(found, [a._replace(text=_stated(a.text, PLAIN)[0]) for a in _answers(found, body, "=")])


def _ranged(answer: Weighted) -> Weighted:
    """`3.14:0.01`, or `1..5`."""
    text = answer.text.translate(_RESTORE)
    low, high = map(number_in, text.partition("..")[::2])
    if low is not None and high is not None:
        return Weighted(digits((low + high) / 2), answer.weight, digits(abs(high - low) / 2))
    value, _, tolerance = text.partition(":")
    return Weighted(value.strip(), answer.weight, tolerance.strip())
