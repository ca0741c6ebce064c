"""What a task hands to everyone, and which therefore shows nothing."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from studyhall.exams.similarity.traits import (
    COMMENT,
    HEADER,
    NAME,
    STRING,
    TEXT,
    CodePiece,
    passages_of,
    prose_words,
    traits_of,
)

_IDENTIFIER = re.compile(r"[A-Za-z_$][\w$]*", re.ASCII)


@dataclass(frozen=True)
class SetTask:
    language: str
    code: tuple[str, ...] = ()
    """Starter code, and whatever else was handed out."""
    wording: str = ""
    """The question's text and its tests, which dictate names and what is printed."""

    def passages(self, program: str) -> list[CodePiece]:
        return passages_of(program, self.language, self._names)

    def gives(self, trait: str) -> bool:
        if trait in self._traits:
            return True
        sort, text = trait[0], trait[1:]
        if not self.wording:
            return False
        if sort in (TEXT, STRING):
            return self._phrases.issuperset(prose_words(text))
        return text in self._names if sort == NAME else sort in (COMMENT, HEADER) and text in self._phrases

    @cached_property
    def _names(self) -> frozenset[str]:
        return frozenset(_IDENTIFIER.findall("\n".join((self.wording, *self.code))))

    @cached_property
    def _traits(self) -> frozenset[str]:
        traits = traits_of([passage for code in self.code for passage in self.passages(code)])
        # A student's code may move a comment from above the first statement to below it.
        moved = [
            sort + one[1:] for one in traits if one[0] in (COMMENT, HEADER) for sort in (COMMENT, HEADER)
        ]
        return frozenset(traits + moved)

    @cached_property
    def _phrases(self) -> frozenset[str]:
        words = prose_words(self.wording)
        return frozenset([*words, *map(" ".join, pairwise(words))])
