"""The sample input and output in a question's text, as tests."""

import re
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from studyhall.exams.papers.lines import Line

_SAMPLE = re.compile(
    r"[#\s【]*(?:(?:输入[样示]例|[样示]例输入|(?:sample|example) input)(?P<input>)"
    r"|输出[样示]例|[样示]例输出|(?:sample|example|expected) output)\s*#?\d?"
    r"(?:\s?[(（][^()（）]{1,40}[)）](?=[:：]))?[】:：\s]*",
    re.I,
)
_HEADING = re.compile(
    r"\s*(?:【.{2,6}】|#{2,6} \w"
    r"|(?:(?:样例)?(?:提示|说明|解释)|注意?|要求|数据范围|(?i:notes?|hints?|constraints|explanation))\s?(?:[:：]|$)"
    r"|(?:[样示]例|(?i:example|sample))\s?\d\W*$)"
)
_LABELLED = re.compile(r"\s*[^\s\d]{2,12}：|\s*[A-Z][a-z]+(?: [a-z]+){0,2}:\s*$")
_SENTENCE = re.compile(r"[一-鿿].*[。，]|[一-鿿]{6}|(?:[A-Za-z]+,? ){3}\S")


@dataclass
class Samples:
    tests: list[dict[str, str]] = field(default_factory=list)
    unclear: list[str] = field(default_factory=list)
    """Lines that may or may not belong to the sample above them."""


def samples_in(lines: list[Line]) -> Samples:
    samples = Samples()
    labels = {row: label for row, line in enumerate(lines) if (label := _SAMPLE.match(line.text))}
    for row, end in pairwise([*labels, len(lines)]):
        if not samples.tests or "output" in samples.tests[-1]:
            samples.tests.append({})
        texts, unclear = _sample([lines[row][labels[row].end() :], *lines[row + 1 : end]])
        part = "output" if labels[row]["input"] is None else "input"
        samples.tests[-1][part] = "\n".join(texts).strip("\n").rstrip().replace("\xa0", " ") + "\n"
        samples.unclear += [unclear] if unclear else []
    samples.tests = [test for test in samples.tests if test.get("output", "").strip()]
    return samples


def _sample(lines: list[Line]) -> tuple[list[str], str]:
    """A fence tells where a sample ends. Without one, it ends before whatever reads as the author's."""
    start = next((row for row, line in enumerate(lines) if line.text.strip()), None)
    if start is None:
        return [], ""
    first, *others = lines[start:]
    if first.fence is not None:
        block = takewhile(lambda line: line.fence is not None and not line.opens_block, others)
        return [first.text, *(line.text for line in block)], ""
    if _HEADING.match(first.text):
        return [], ""
    texts = [re.sub(r"^`([^`]+)`[.。]?\s*$", r"\1", first.text)]
    for line in others:
        if _HEADING.match(line.text) and line.fence is None:
            break
        is_unlike = any(
            form.search(line.text[:300]) and not form.search(texts[0][:300])
            for form in (_LABELLED, _SENTENCE)
        )
        is_apart = not texts[-1].strip() and (_LABELLED.match(line.text) or _SENTENCE.search(line.text[:300]))
        if line.fence is not None or is_unlike or is_apart:
            return texts, line.text
        texts.append(line.text)
    is_one_stretch = "\n\n" not in "\n".join(text.strip() for text in texts).strip()
    return texts, "" if is_one_stretch else next(text for text in reversed(texts) if text.strip())
