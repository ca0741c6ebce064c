"""A function problem: the question prints the judge's program, with a comment where the answer goes."""

import re
from dataclasses import dataclass

from studyhall.exams.papers.importing.frames import Surround, frame_of, top_level
from studyhall.exams.papers.importing.sample_blocks import SAMPLE_LABEL, block_at
from studyhall.exams.papers.lines import Line

_JUDGE = re.compile(
    r"[#\s【]*(?:裁判(?:测试)?程序(?:样例)?|sample program of judge|judge program)[】:：\s]*$", re.I
)
_INTERFACE = re.compile(r"[#\s【]*(?:\w{0,4}接口(?:定义)?|类的?定义|format of functions?)[】:：\s]*$", re.I)
_COMMENT = re.compile(r"\s*(?:/\*.*\*/|//.*|#(?!\s*(?:include|define|if|endif|pragma)).*)\s*$")
_PLACE = re.compile(r"答案|[你您]的.*(?:代码|函数)|(?:这里|此处).*(?:填|写|代码)|\b(?:your|answer)\b", re.I)
_OMISSION = re.compile(r"^[ \t]*(?:\.{3,}|…+)[ \t]*$|\{\s*(?:/\*[^\n]*\*/|//[^\n]*|\.{3,}|…+)\s*\}", re.M)
_FUNCTION = re.compile(r"(?!typedef)[\w\s*&:<>,]{1,200}?\b(\w+)\s*\([^(){}]{0,500}\)\s*([;{])")


@dataclass(frozen=True)
class JudgeProgram:
    lines: list[Line]
    interface: str
    """The declarations of what the student writes."""
    end: int
    """The row after it."""

    def frame(self, language: str) -> Surround | str:
        """Or else the part of it that stands in the way."""
        texts = [line.text.replace("\xa0", " ") for line in self.lines]
        places = [row for row, text in enumerate(texts) if _COMMENT.match(text[:200]) and _PLACE.search(text)]
        if len(places) != 1:
            return "\n".join(texts[row] for row in places) or "\n".join(texts)
        [place] = places
        before, after = "".join(f"{text}\n" for text in texts[:place]), "\n".join(texts[place + 1 :])
        if omission := _OMISSION.search(f"{before}answer\n{after}"):
            return omission[0].strip()
        if language in {"c", "cpp"} and (undefined := self._undefined(before + after)):
            return "\n".join(undefined)
        prototypes = [part for part in top_level(self.interface) if _FUNCTION.fullmatch(part)]
        frame = frame_of(language, before, after, prototypes="\n".join(prototypes))
        if frame is None or (language == "python" and texts[place][:1].isspace()):
            return texts[place].strip()
        return (
            Surround("", before + after) if language == "javascript" else frame
        )  # its functions are hoisted

    def _undefined(self, source: str) -> list[str]:
        """A judge's page often leaves out the bodies of the functions that read and print."""
        found = [function for part in top_level(source) if (function := _FUNCTION.match(part))]
        declared = {function[1]: function[0] for function in found if function[2] == ";"}
        open_names = declared.keys() - {function[1] for function in found if function[2] == "{"}
        asked = (
            set(re.findall(r"\w+", self.interface)) if self.interface or len(open_names) > 1 else open_names
        )
        return [text for name, text in declared.items() if name in open_names - asked]


def judge_program_in(lines: list[Line]) -> JudgeProgram | None:
    start, end = _listing_under(_JUDGE, lines)
    first, last = _listing_under(_INTERFACE, lines)
    interface = "\n".join(line.text for line in lines[first:last])
    return JudgeProgram(lines[start:end], interface, end) if end > start else None


def _listing_under(label: re.Pattern[str], lines: list[Line]) -> tuple[int, int]:
    """Its rows. Without a fence, it runs to the next label."""
    rows = (row for row, line in enumerate(lines) if line.fence is None and label.match(line.text[:80]))
    start = next(rows, len(lines)) + 1
    for row in range(start, len(lines)):
        text = lines[row].text
        if lines[row].fence is not None:
            return row, row + len(block_at(lines, row))
        if SAMPLE_LABEL.match(text) or _JUDGE.match(text[:80]):
            return start, row
    return start, len(lines)
