"""The sample input and output in a question's text, as tests."""

import re
from itertools import pairwise, takewhile

from studyhall.exams.papers.importing.calls import asks_for_no_program, function_in
from studyhall.exams.papers.importing.sample_blocks import SAMPLE_LABEL, Samples, block_at, tagged_samples
from studyhall.exams.papers.importing.streams import bare_streams, doubt_in, varies
from studyhall.exams.papers.lines import Line, text_of
from studyhall.exams.papers.values import BLANK

_HEADING = re.compile(
    r"\s*(?:【.{2,6}】|#{2,6} \w"
    r"|(?:(?:样例)?(?:提示|说明|解释)|注意?|要求|数据范围|(?i:notes?|hints?|constraints|explanation))\s?(?:[:：]|$)"
    r"|(?:[样示]例|(?i:example|sample))\s?\d\W*$)"
)
_LABELLED = re.compile(r"\s*[^\s\d]{2,12}：|\s*[A-Z][a-z]+(?: [a-z]+){0,2}:\s*$")
_SENTENCE = re.compile(r"[一-鿿].*[。，]|[一-鿿]{6}|(?:[A-Za-z]+,? ){3}\S")
_EXAMPLE = re.compile(
    r"[#\s【]*(?:(?:for )?examples?|samples?|(?:输入输出|测试|运行)?[样示]例|例如)\s?\d?[】:：\s]*$", re.I
)
_SHORT_LABEL = re.compile(r"\s*(?:(?:input|输入)(?P<input>)|output|输出)\s?(?:[:：]\s*|$)", re.I)
_COLUMNS = re.compile(
    r"(?:(?:sample |example )?input|(?:[样示]例)?输入(?:[样示]例)?) \| "
    r"(?:(?:sample |example |expected )?output|(?:[样示]例)?输出(?:[样示]例)?)",
    re.I,
)


def has_samples(lines: list[Line]) -> bool:
    """Whether any are labelled as such, which only a programming question's are."""
    return bool(tagged_samples(lines).tests or _labelled(lines, _labels(lines, SAMPLE_LABEL)).tests)


def samples_in(lines: list[Line], language: str, *, has_judge: bool = False) -> Samples:
    """With `has_judge`, the question gives the program that reads and prints."""
    start, written = _as_written(lines)
    task = text_of(lines[:start])[:5000]
    if (tagged := tagged_samples(lines)).tests:
        return Samples(tagged.tests, tagged.unclear or [tagged.tests[0]["output"]] * varies(task))
    if has_judge:
        return _as_streams("", written)
    if not asks_for_no_program(task):
        return _as_streams(task, written)
    function = function_in(task) if language == "python" else None
    if function and not written.tests:
        return Samples(function.examples_in([line.text[:2000] for line in lines]), written.unclear)
    samples = Samples(unclear=written.unclear)
    for sample in written.tests:
        if function and (test := function.test_of(sample.get("input", ""), sample["output"])):
            samples.tests.append(test)
        else:
            samples.unclear.append((sample.get("input", "") + sample["output"]).strip())
    return samples


def _as_streams(task: str, written: Samples) -> Samples:
    samples = Samples(unclear=written.unclear)
    for sample in written.tests:
        given, printed = bare_streams(task, sample.get("input", ""), sample["output"])
        samples.tests.append({"input": given, "output": printed})
        says_none = sample.get("input", "").strip() and not given
        if doubt := doubt_in("" if says_none else task, given, printed):
            samples.unclear.append(doubt)
    return samples


def _as_written(lines: list[Line]) -> tuple[int, Samples]:
    """The row where the samples start, and their texts."""
    for row, line in enumerate(lines):
        if line.fence is None and _COLUMNS.fullmatch(line.text.strip()):
            return row, _tabled(lines[row:])
    if labels := _labels(lines, SAMPLE_LABEL):
        return min(labels), _labelled(lines, labels)
    # `Input:` alone may as well head a description of the input.
    labels = _labels(lines, _SHORT_LABEL)
    example = next((row for row, line in enumerate(lines) if _EXAMPLE.match(line.text[:60])), None)
    labels = {row: label for row, label in labels.items() if row > (example or 0)}
    samples = _labelled(lines, labels)
    is_data = all(re.fullmatch(r"[-\d.\s]*\d\s*", test.get("input", "")[-2000:]) for test in samples.tests)
    if samples.tests and (example is not None or is_data) and not BLANK.search(text_of(lines[min(labels) :])):
        return min(labels), samples
    return len(lines), Samples()


def _labels(lines: list[Line], form: re.Pattern[str]) -> dict[int, re.Match[str]]:
    return {row: label for row, line in enumerate(lines) if (label := form.match(line.text))}


def _tabled(lines: list[Line]) -> Samples:
    """A table comes as a line for each row, unless a cell has several lines."""
    rows = list(takewhile(lambda line: line.text.count(" | ") == 1, lines[1:]))
    cells = [[_unticked(cell.strip()) + "\n" for cell in row.text.split(" | ")] for row in rows]
    below = "".join(line.text for line in lines[len(rows) + 1 : len(rows) + 2])
    is_cut = not rows or (below.strip() and not _HEADING.match(below))
    tests = [{"input": given, "output": printed} for given, printed in cells if printed.strip()]
    unanswered = [given for given, printed in cells if given.strip() and not printed.strip()]
    return Samples(tests, unanswered + ([below or lines[0].text] if is_cut else []))


def _labelled(lines: list[Line], labels: dict[int, re.Match[str]]) -> Samples:
    samples = Samples()
    spans = pairwise([*labels, len(lines)])
    stretches = {row: [lines[row][labels[row].end() :], *lines[row + 1 : end]] for row, end in spans}
    for row, stretch in _without_lead_ins(stretches).items():
        if not samples.tests or "output" in samples.tests[-1]:
            samples.tests.append({})
        texts, unclear = _sample(stretch)
        part = "output" if labels[row]["input"] is None else "input"
        if samples.tests[-1].get(part, "").strip():  # two inputs in a row: whose is the next output?
            unclear = unclear or lines[row].text
        samples.tests[-1][part] = "\n".join(texts).strip("\n").rstrip().replace("\xa0", " ") + "\n"
        samples.unclear += [unclear] if unclear else []
    unanswered = (test.get("input", "") for test in samples.tests if not test.get("output", "").strip())
    samples.unclear += [given for given in unanswered if given.strip()]
    samples.tests = [test for test in samples.tests if test.get("output", "").strip()]
    return samples if samples.tests else Samples()


def _without_lead_ins(stretches: dict[int, list[Line]]) -> dict[int, list[Line]]:
    """Where every label has a block of one kind below it, a sentence that leads to the block is no sample."""
    blocks: dict[int, list[Line]] = {}
    for row, stretch in stretches.items():
        start = next((at for at, line in enumerate(stretch) if line.fence is not None), None)
        lead = text_of(stretch[:start])
        if start is None or (lead and ("\n" in lead or not re.search(r"[^\W\d].*[:：]$", lead[-200:]))):
            return stretches
        blocks[row] = stretch[start:]
    return (
        blocks if len(blocks) > 1 and len({block[0].fence for block in blocks.values()}) == 1 else stretches
    )


def _unticked(text: str) -> str:
    return re.sub(r"^`([^`]+)`[.。]?\s*$", r"\1", text)


def _sample(lines: list[Line]) -> tuple[list[str], str]:
    """A fence tells where a sample ends. Without one, it ends before whatever reads as the author's."""
    start = next((row for row, line in enumerate(lines) if line.text.strip()), None)
    if start is None:
        return [], ""
    first, *others = lines[start:]
    if first.fence is not None:
        return [line.text for line in block_at(lines, start)], ""
    if _HEADING.match(first.text):
        return [], ""
    texts = [_unticked(first.text)]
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
