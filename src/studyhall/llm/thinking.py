"""Keeps a reasoning model's think text out of its reply."""

import re

_OPEN, _CLOSE = "<think>", "</think>"
_TAG = re.compile(r"(?<!`)<think>|(?<!`)</think>|</think>(?!`|\Z)")  # in backticks it is being talked about
_UNFINISHED_TAG = re.compile(r"`?(?:</?(?:t(?:h(?:i(?:n(?:k>?)?)?)?)?)?)?\Z")
_MUSING = re.compile(
    r"(?:okay|ok|alright|hmm+|so|first)\b[,.]? (?:so,? )?"
    r"(?:the (?:user|student)|i need|i should|let me|let's see)"
    r"|the (?:user|student) (?:is ask|ask|want)|we need to (?:answer|respond|reply)"
    r"|let me think|thinking process"
    r"|(?:好的?|首先)?[，,]?(?:用户(?:在?问|询问|想|的问题|让我|提[出到])|我(?:现在)?需要|让我想)|嗯",
    re.IGNORECASE,
)


class ThinkFilter:
    """Takes a reply in pieces, and gives out what a reader may see.

    A closing tag with no opening one means that all before it was think text. What has not been taken by
    then is dropped, so a reply that may be of that kind is `withheld` until the tag comes or it ends.
    """

    def __init__(self, *, withheld: bool = False) -> None:
        self.withheld = withheld
        self.opened_untagged = False
        self._inside = False
        self._settled = False
        self._begun = False
        self._tail = ""
        self._ready: list[str] = []

    def feed(self, piece: str) -> None:
        text = self._tail + piece
        if "<" not in text and "`" not in text:
            self._tail = ""
            self._keep(text)
            return
        start = 0
        for tag in _TAG.finditer(text):
            self._keep(text[start : tag.start()])
            self._cross(tag[0])
            start = tag.end()
        unfinished = _UNFINISHED_TAG.search(text, max(start, len(text) - len(_CLOSE) - 1))
        end = unfinished.start() if unfinished else len(text)
        self._keep(text[start:end])
        self._tail = text[end:]

    def settle(self) -> None:
        """The thinking is known to be elsewhere, so the text is the reply."""
        self._settled, self.withheld = True, False

    def finish(self) -> None:
        self._keep(self._tail)
        self._tail, self.withheld = "", False

    def withhold_if_musing(self) -> None:
        if not self._settled and _MUSING.match("".join(self._ready).lstrip()):
            self.withheld = True

    @property
    def has_text(self) -> bool:
        return self._begun or (not self.withheld and bool(self._ready))

    def take(self) -> str:
        if self.withheld:
            return ""
        text = "".join(self._ready)
        self._ready.clear()
        self._begun = self._begun or bool(text)
        return text

    def _keep(self, text: str) -> None:
        if not (self._begun or self._ready):
            text = text.lstrip()
        if text and not self._inside:
            self._ready.append(text)

    def _cross(self, tag: str) -> None:
        if tag == _CLOSE and not self._inside and not self._settled:
            self._ready.clear()
            self.opened_untagged = True
        self._inside = tag == _OPEN
        self.settle()
