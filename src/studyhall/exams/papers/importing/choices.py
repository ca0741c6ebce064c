"""The key of a choice or true/false question, from every place where its author may have put it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from studyhall.exams.papers.importing.found import Note
from studyhall.exams.papers.importing.gaps import GAP, take_gaps
from studyhall.exams.papers.importing.lettered_keys import lettered_parts, repeated_options
from studyhall.exams.papers.importing.line_cues import asks, is_pick, questions
from studyhall.exams.papers.importing.marks import MarkedOptions
from studyhall.exams.papers.importing.programs import fenced_text, is_listing
from studyhall.exams.papers.importing.rules import ScoringRule
from studyhall.exams.papers.lines import COLOURED, PLAIN, Line, text_of
from studyhall.exams.papers.notation import CROSSES, TICKS, read_choice, read_letters, read_truth
from studyhall.exams.papers.options import find_options

_IN_BRACKETS = re.compile(
    r"(?<![A-Za-z0-9_])[(\[]([^()\[\]]{1,20})[)\]]|\((\s[^()]{1,20})\)|[（【]([^（）【】]{1,20})[）】]"
    r"|(?<!_)_+([^_]{1,8})_+|(?<=[a-z]{3})\(([A-H]{1,4})\)\W*$"
)
_AFTER_THE_END = re.compile(
    rf"(?:(?<=[?？。)）:：])\s*|(?<=[.])\s+|\s[-–—=]+>?\s*|——|\t|\s{{2}})([^\s?？。.()（）]{{1,6}})[.。]?\s*$|([{TICKS}{CROSSES}])\s*$"
)
_OPTION_LABEL = re.compile(r"(?:^|[|\t]|\s{2})\W{0,4}([A-Ha-h])[.．、)）]\s?\S", re.M)
_LAST_LETTERS = re.compile(
    r"(?<![!-^`-~])([A-HＡ-Ｈ](?:[,、，]?[A-HＡ-Ｈ]){0,7}|(?<=[是为] )[a-h])(?=\s?[.。]?\s*$)"
)
_LONE_LETTER = re.compile(r"(?<![A-Za-z])[ABD-H](?![A-Za-z])")
_LEADS_TO_KEY = re.compile(r"(?:[是为有于括选]|\b(?:is|are|called|means)|___)\s*$")
_CONCLUSION = re.compile(
    r"(?:(?:故|所以|因此|综上)[,，]?(?:本题|答案)?应?(?:选择?|答案[是为选])|\b[Tt]he (?:correct )?answer is)"
    r"\s?[(（]?([A-H](?:[,、]?[A-H])*)(?![\w+#])"
)
_EMPTIED = "（ ）"


@dataclass
class Keys:
    """What was written as the answer: under a label, in a list of answers, or both."""

    written: list[str]
    explanation: str
    notes: list[Note] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)
    """What they say besides the key."""
    rules: list[ScoringRule] = field(default_factory=list)
    """What they say about marking."""


def _taken(lines: list[Line], is_key: Callable[[str], object]) -> tuple[list[Line], str]:
    """The lines without the last key that is written into one of them, and that key."""
    for row in reversed(range(len(lines))):
        line = lines[row]
        if line.fence is not None:
            continue
        text, gaps = take_gaps(line, brackets=False) if line.looks.strip() else (line.text, [])
        if len(gaps) == 1 and is_key(gaps[0]) and text.strip() != GAP:
            return [*lines[:row], replace(line, text=text, looks=""), *lines[row + 1 :]], gaps[0]
        ending = _AFTER_THE_END.search(line.text, max(0, len(line.text) - 30))
        if line.text.isascii() and is_listing(line.text) and not asks(line.text):  # `if a == b:`
            ending = None
        if line.text.strip().isascii() and re.search(r"\w\)[a-z]\s*$", line.text[-30:]):  # `(int)b`
            ending = None
        for found in [*filter(None, [ending]), *reversed(list(_IN_BRACKETS.finditer(line.text)))]:
            inside = found[found.lastindex or 0].strip()
            is_letter = found is not ending or not inside.islower() or len(inside) == 1 or is_pick(inside[:1])
            if is_letter and is_key(inside) and not _is_wording(line.text, found):
                text = (
                    line.text[: found.start()] + _EMPTIED * (found is not ending) + line.text[found.end() :]
                )
                return [*lines[:row], replace(line, text=text, looks=""), *lines[row + 1 :]], inside
    return lines, ""


def _is_wording(text: str, found: re.Match[str]) -> bool:
    """`[a]` is a list, and a small `(a)` inside a sentence names something."""
    inside = text[: found.start()].strip() and text[found.end() :].strip(" .。?？:：")
    is_list = found[0].startswith("[") and (inside or not found[0].isupper())
    return bool(is_list or (inside and re.fullmatch(r"\([a-z]+\)", found[0])))


def choice_fields(marked: MarkedOptions, keys: Keys, *, several: bool, stars_mark: bool) -> dict[str, Any]:
    """`stars_mark` says that the paper's other questions have starred options too."""
    offered = "".join(marked.options.texts)
    before, inside = _taken(marked.options.before, lambda text: read_letters(text, offered))
    rest = text_of(marked.options.after)
    if is_pick(rest):
        keys.written.append(rest)
    elif rest:
        keys.notes.append(Note(_cause_of_rest(marked.options.after), rest))
    said = [letters for key in (inside, *keys.written) if (letters := _letters(key, marked, keys))]
    if not inside:
        known = said[-1] if said else frozenset(marked.options.marked)
        before, last = _without_last_letters(before, marked.options.texts, known, keys.notes)
        said = [last, *said] if last else said
    marked = _with_stars(marked, said, keys.notes, stars_mark)
    options = marked.options
    if options.marked and not (options.partly and said):
        said.insert(0, frozenset(options.marked))
    if len(set(said)) > 1 or (options.partly and len(said) == 1 and said[0] == frozenset(options.marked)):
        keys.notes.append(Note("check_key", " / ".join("".join(sorted(letters)) for letters in said)))
    for conclusion in list(_CONCLUSION.finditer(keys.explanation))[-1:]:
        if said and read_letters(conclusion[1]) != said[-1]:
            keys.notes.append(Note("check_key", conclusion[0]))
    if marked.odd and (not said or said[-1] == {marked.odd[0]}) and not keys.written:
        keys.notes.append(Note("answer_in_text", marked.odd))
    keys.notes += _misread(options.texts, [*keys.written, keys.explanation])
    text, letters = fenced_text(before), said[-1] if said else frozenset()
    verdicts = [read_truth(wording) for wording in options.texts.values() if is_verdict(wording)]
    if len(options.texts) == 2 and {read.value for read in verdicts if read} == {True, False}:
        picked = read_truth(options.texts.get(min(letters, default=""), ""))
        return {"type": "true_false", "text": text, "answer": picked.value if picked else None}
    texts = {letter: wording or letter for letter, wording in options.texts.items()}  # it may be a picture
    if several or len(letters) > 1:
        return {"type": "multiple", "text": text, "options": texts, "answer": sorted(letters)}
    return {"type": "single", "text": text, "options": texts, "answer": min(letters, default=None)}


def _without_last_letters(
    lines: list[Line], options: dict[str, str], picked: frozenset[str], notes: list[Note]
) -> tuple[list[Line], frozenset[str] | None]:
    """A letter that ends the stem is its key, or a name such as that of class B or of the language C."""
    rows = [row for row, line in enumerate(lines) if line.text.strip() and line.fence is None]
    for row in dict.fromkeys(rows[-1:] + rows[:1]):
        line = lines[row]
        found = _LAST_LETTERS.search(line.text, max(0, len(line.text) - 30))
        letters = found and read_letters(found[1], "".join(options))
        if not found or not letters or is_listing(line.text):
            continue
        head, looks = line.text[: found.start()], line.looks.ljust(len(line.text))
        stands_out = looks[found.start()] != PLAIN and looks[found.start()] not in looks[: len(head.rstrip())]
        if picked and letters != picked and not stands_out:
            continue
        others = text_of([*lines[:row], Line(head), *lines[row + 1 :]])
        is_name = re.search(rf"(?<![A-Za-z]){re.escape(found[1])}(?![A-Za-z])", others)
        # "The successor of B is C", with true and false below it, is a whole statement.
        is_whole = row != rows[-1] or _LONE_LETTER.search(others) or any(map(is_verdict, options.values()))
        is_whole = is_whole or questions(others.removesuffix(GAP).rstrip("_"))
        if not is_name and (stands_out or (_LEADS_TO_KEY.search(head) and not is_whole)):
            emptied = replace(line, text=head + _EMPTIED + line.text[found.end() :], looks="")
            if _LEADS_TO_KEY.search(head) or COLOURED in looks[found.start()]:
                return [*lines[:row], emptied, *lines[row + 1 :]], letters
        if stands_out or not (picked and (is_name or re.search(r"\b(?:in|of) C\W*$", line.text))):
            notes.append(Note("answer_in_text", line.text))
    notes += [
        Note("answer_in_text", lines[row].text) for row in rows if _shows_letter(lines[row], options, picked)
    ][:1]
    return lines, None


def _shows_letter(line: Line, options: dict[str, str], picked: frozenset[str]) -> bool:
    """Whether the key, or with none any option's letter, is all that stands out in the line."""
    styled = "".join(c for c, look in zip(line.text, line.looks, strict=False) if look != PLAIN).strip()
    letters = read_letters(styled, "".join(options)) if styled.isupper() else None
    return bool(letters) and picked in (frozenset(), letters)


def _misread(texts: dict[str, str], below: list[str]) -> list[Note]:
    """Options that hold more than their wording, and any that stand below the answer's label."""
    notes = []
    for letter, wording in texts.items():
        if any(found[1].upper() > letter for found in _OPTION_LABEL.finditer(f"x{wording}")):
            notes.append(Note("unread_options", f"{letter}. {wording}"))
        elif re.search(r"(?i)\n\W*(?:(?:in)?correct|right|wrong|yes|no\b|不?正确|错误|对)", wording):
            notes.append(Note("answer_in_text", f"{letter}. {wording}"))
    following = re.compile(rf"^\W*(?i:{re.escape(chr(ord(max(texts)) + 1))})[.．、)）]\s?\S.*", re.M)
    return notes + [
        Note("unread_options", found[0]) for text in below if (found := following.search(text, 1))
    ]


def _cause_of_rest(lines: list[Line]) -> str:
    if find_options(lines) or any(asks(line.text) for line in lines):
        return "unclear_start"
    goes_on = re.match(r"\s+\S|[a-z]", lines[0].text)  # the last option's second line, or a remark on it
    return "unread_options" if goes_on or _OPTION_LABEL.search(text_of(lines)) else "left_out"


def _letters(key: str, marked: MarkedOptions, keys: Keys) -> frozenset[str] | None:
    if not key:
        return None
    texts = marked.options.texts
    if repeated := repeated_options(key, texts):
        return repeated
    first, _, more = (key, "", "") if read_letters(key, "".join(texts)) else key.partition("\n")
    read = read_choice(first, texts)
    if read is None and (verdict := read_truth(first)) and verdict.sure:  # "对" for the option "True"
        same = [letter for letter, text in texts.items() if read_truth(text) == verdict and len(text) < 7]
        read = read_choice(same[0], texts) if len(same) == 1 else None
    is_offered = read is not None and read.value <= texts.keys()
    opening, conclusion = re.match(r"[A-H]+(?=[\s。.，(（])", first), _CONCLUSION.search(key)
    if read and not read.sure and opening and conclusion:  # its reason names other options
        read = replace(read, sure=read_letters(conclusion[1]) == read.value == set(opening[0]))
    is_place = first.strip() in map(str, range(1, len(texts) + 1))  # "3" may as well count the options
    if read and is_place and read.value != {list(texts)[int(first) - 1]}:
        read = replace(read, sure=False)
    if read and not lettered_parts(key, texts).keys() <= read.value:  # its other lines may be picks too
        read = replace(read, sure=False)
    if not (read and read.sure and is_offered) or is_pick(more):
        keys.notes.append(Note("check_key", key))
    elif reason := more if is_pick(first) or first.strip() in texts.values() else key:
        keys.reasons.append(reason)
    return read.value if read and is_offered else None


def _with_stars(
    marked: MarkedOptions, said: list[frozenset[str]], notes: list[Note], stars_mark: bool
) -> MarkedOptions:
    if not marked.starred or (said and said[-1] != frozenset(marked.starred)):
        return marked
    excerpt = "\n".join(f"{letter}. {marked.options.texts[letter]}" for letter in marked.starred)
    if marked.stars_may_be_code and not stars_mark:
        notes += [] if said else [Note("answer_in_text", excerpt)]
        return marked
    if not stars_mark and not said:
        notes.append(Note("check_key", excerpt))
    return marked.by_stars()


def is_verdict(text: str) -> bool:
    """Whether it can only mean true or false, as `x` and `n` cannot."""
    return _may_be_verdict(text) and not re.fullmatch(r"[a-zXV]", text.strip(" .。"))


def _may_be_verdict(text: str) -> bool:
    read = read_truth(text) if len(text.strip(" .。")) < 6 else None
    return bool(read and read.sure)


def take_verdict(stem: list[Line], *, expected: bool) -> tuple[list[Line], str]:
    """The statement without the verdict at its edge. Unless one is `expected`, a question keeps its words."""
    rows = [row for row, line in enumerate(stem) if line.text.strip()]
    if expected and len(rows) > 1 and stem[rows[-1]].fence is None and _may_be_verdict(stem[rows[-1]].text):
        return stem[: rows[-1]], stem[rows[-1]].text
    for row in dict.fromkeys(rows[:1] + rows[-1:]):
        [line], verdict = _taken([stem[row]], _may_be_verdict if expected else is_verdict)
        before, emptied, after = line.text.rpartition(_EMPTIED)
        at_edge = not emptied or not before.strip() or not after.strip("。. ")
        is_plain = expected or (bool(emptied) and not asks(before)) or not asks(line.text)
        if verdict and at_edge and is_plain and (expected or GAP not in line.text):
            return [*stem[:row], line, *stem[row + 1 :]], verdict
    return stem, ""


def truth_fields(stem: list[Line], verdict: str, keys: Keys) -> dict[str, Any]:
    said = []
    for key in filter(None, (verdict, *keys.written)):
        first, _, more = key.partition("\n")
        read = read_truth(first)
        said += [read.value] if read else []
        if not (read and read.sure) or is_pick(more) or len(set(said)) > 1:
            keys.notes.append(Note("check_key", key))
        elif reason := more if _may_be_verdict(first) else key:
            keys.reasons.append(reason)
    return {"type": "true_false", "text": fenced_text(stem), "answer": said[-1] if said else None}
