"""Checks a model's citations while its answer streams. Brackets in code are left alone."""

import re
from collections.abc import Callable

from studyhall.qa.code_lines import ends_in_block

_TOKEN = re.compile(r"(?P<ticks>`+)|\n| ?[\[【]\^?(?P<numbers>\d{1,3}(?:[,，、] ?\d{1,3})*)[\]】](?!\()")
_UNFINISHED = re.compile(r"(?:`+| ?[\[【]\^?[\d,，、 ]{0,24}[\]】]?| )\Z")
_NAME_BEFORE = re.compile(r"(?:[A-Za-z0-9_]+|\\)\Z")
_LOOK_BACK = 40
_FENCE = 3


class Citations:
    """Feed it the text piece by piece, and show what it gives back."""

    def __init__(
        self,
        count: int,
        *,
        known_text: str = "",
        write: Callable[[int], str] = "[{}]".format,
    ) -> None:
        """`count` sources were given, holding `known_text`."""
        self.cited: set[int] = set()
        self._count, self._known_text, self._write = count, known_text, write
        self._held = self._before = self._shown = ""
        self._open_ticks = 0

    def feed(self, piece: str) -> str:
        text = self._held + piece
        unfinished = _UNFINISHED.search(text, max(len(text) - _LOOK_BACK, 0))
        end = unfinished.start() if unfinished else len(text)
        self._held = text[end:]
        return self._checked(text[:end])

    def finish(self) -> str:
        """The rest of the text, with a block of code closed if the model left it open."""
        rest, self._held = self._checked(self._held), ""
        return rest + (f"\n{'`' * self._open_ticks}" if self._in_block else "")

    @property
    def _in_block(self) -> bool:
        return self._open_ticks >= _FENCE

    def _checked(self, text: str) -> str:
        shown, position = [], 0
        for token in _TOKEN.finditer(text):
            shown += [self._plain(text[position : token.start()]), self._token(token)]
            position = token.end()
        return "".join([*shown, self._plain(text[position:])])

    def _plain(self, text: str) -> str:
        self._before = (self._before + text)[-_LOOK_BACK:]
        self._shown += text
        return text

    def _token(self, token: re.Match[str]) -> str:
        if token["numbers"] and not self._open_ticks and not ends_in_block(self._shown + token[0]):
            return self._bracket(token[0], [int(number) for number in re.findall(r"\d+", token["numbers"])])
        ticks = len(token["ticks"] or "")
        if not self._open_ticks:
            self._open_ticks = ticks
        elif ticks >= self._open_ticks or (token[0] == "\n" and not self._in_block):
            self._open_ticks = 0
        return self._plain(token[0])

    def _bracket(self, written: str, numbers: list[int]) -> str:
        name = None if written[0] == " " else _NAME_BEFORE.search(self._before)
        if "[" in written and (len(numbers) > 2 or (name and self._is_code(name[0]))):
            return self._plain(written)  # a list, or an index such as nums[9]
        real = [number for number in dict.fromkeys(numbers) if 1 <= number <= self._count]
        self.cited.update(real)
        self._before = ""  # so that in "[9][2]" the second does not seem to index the word before both
        space = " " if real and (name or written[0] == " ") else ""
        return self._plain(space + "".join(map(self._write, real)))

    def _is_code(self, name: str) -> bool:
        return len(name) <= 3 or not name.isalpha() or f"{name}[" in self._known_text


def link_citations(answer: str, count: int) -> str:
    """The answer's Markdown, with each citation a link to `#source-n`."""
    citations = Citations(count, known_text=answer, write="[{0}](#source-{0})".format)
    return citations.feed(answer) + citations.finish()
