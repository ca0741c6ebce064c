"""The labels of samples, and samples whose code blocks say what they are."""

import re
from dataclasses import dataclass, field

from studyhall.exams.papers.lines import Line

SAMPLE_LABEL = re.compile(
    r"[#\s【]*(?:(?:输入[样示]例|[样示]例输入|(?:sample|example) input)(?P<input>)"
    r"|输出[样示]例|[样示]例输出|(?:sample|example|expected) output)\s*#?\d?"
    r"(?:\s?[(（][^()（）]{1,40}[)）](?=[:：]))?[】:：\s]*",
    re.I,
)
_TAG = re.compile(r"(?:(in)|out)(?:put)?\d*")
_AUTHORS_OWN = re.compile(r"\s*(?:\.{3,6}|…+|。{3,6})\s*$|.*(?:省略|以此类推|(?<![:/])// ?[^\W\d])")


@dataclass
class Samples:
    tests: list[dict[str, str]] = field(default_factory=list)
    unclear: list[str] = field(default_factory=list)
    """Lines that may not belong to their sample, or may not be what a program reads or prints."""


def sample_rows(lines: list[Line]) -> list[int]:
    """Those of the samples' labels."""
    return [row for row, line in enumerate(lines) if line.fence is None and SAMPLE_LABEL.match(line.text)]


def block_at(lines: list[Line], row: int) -> list[Line]:
    """The code block, from this row to its closing fence."""
    end = row + 1
    while end < len(lines) and lines[end].fence is not None and not lines[end].opens_block:
        end += 1
    return lines[row:end]


def tagged_samples(lines: list[Line]) -> Samples:
    """A judge marks its samples' blocks `in` and `out`. They hold the streams, and nothing else does."""
    samples, given, label = Samples(), None, ""
    for row, line in enumerate(lines):
        label = line.text if line.fence is None and SAMPLE_LABEL.match(line.text) else label
        if not (line.opens_block and (tag := _TAG.fullmatch(line.fence or ""))):
            continue
        texts = [own.text.replace("\xa0", " ") for own in block_at(lines, row)]
        stream = "".join(f"{text}\n" for text in "\n".join(texts).rstrip("\n").split("\n") if any(texts))
        samples.unclear += [text for text in texts if _AUTHORS_OWN.match(text[:200])][:1]
        samples.unclear += [label] if re.search("[(（]", label) else []
        if tag[1]:
            samples.unclear += [given] if given else []
            given = stream
        elif stream.strip() or (given or "").strip():
            samples.unclear += [] if stream.strip() else [given or ""]  # its author may have left it open
            samples.tests.append({"input": given or "", "output": stream})
            given = None
    samples.unclear += [given] if given else []
    return samples if any(test["output"].strip() for test in samples.tests) else Samples()


def samples_end(lines: list[Line]) -> int:
    """The row after the last sample, if a block tells where that ends. Otherwise 0."""
    tagged = [row for row, line in enumerate(lines) if _TAG.fullmatch(line.fence or "")]
    labels = sample_rows(lines)
    below = range(labels[-1] + 1, len(lines)) if labels else ()
    first = next((row for row in below if not lines[row].is_empty), None)
    if tagged or first is None or lines[first].fence is None:
        return max(tagged, default=-1) + 1
    return first + len(block_at(lines, first))
