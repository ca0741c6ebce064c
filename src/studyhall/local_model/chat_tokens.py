"""Turns a conversation into tokens by the model's own template. Only the template gives control tokens."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NoReturn

from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment
from tokenizers import Tokenizer

from studyhall.local_model.folder import ChatFormat

Turns = Sequence[tuple[str, str]]
"""Each is a role and its text."""

_PLACE = re.compile("\ue000([0-9]+)\ue001")


@dataclass(frozen=True)
class PromptTokens:
    prefix: list[int]
    """What other calls with the same system turn begin with too."""
    rest: list[int]

    def __len__(self) -> int:
        return len(self.prefix) + len(self.rest)


class ChatTokenizer:
    def __init__(self, tokenizer_file: Path, chat: ChatFormat) -> None:
        described = json.loads(tokenizer_file.read_bytes())
        self.whole = Tokenizer.from_file(tokenizer_file).compile()
        self._controls = {token.content: number for number, token in self.whole.added_tokens.items()}
        longest_first = sorted(self._controls, key=len, reverse=True)
        self._control = re.compile(f"({'|'.join(map(re.escape, longest_first)) or '(?!)'})")
        # Not every control token is marked as special, so text goes through a tokenizer that has none.
        bare = described | {"added_tokens": [], "post_processor": None, "padding": None, "truncation": None}
        self._text = Tokenizer.from_str(json.dumps(bare)).compile()
        # As in `transformers`, for which templates are written.
        jinja = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        known = {
            "bos_token": chat.bos_token,
            "eos_token": chat.eos_token,
            "raise_exception": _raise,
            "strftime_now": lambda form: datetime.now().astimezone().strftime(form),
        }
        self._template = jinja.from_string(chat.template, known)

    def encode(self, turns: Turns) -> PromptTokens:
        """The template gets a mark for each turn. The texts go in once it is split at its controls."""
        marks = [{"role": role, "content": f"\ue000{place}\ue001"} for place, (role, _) in enumerate(turns)]
        written = self._template.render(messages=marks, add_generation_prompt=True)
        if set(map(int, _PLACE.findall(written))) != set(range(len(turns))):
            raise TemplateError("the chat template leaves out a turn")
        prefix: list[int] = []
        rest: list[int] = []
        into = prefix
        for piece in filter(None, self._control.split(written)):
            if any(turns[int(place)][0] != "system" for place in _PLACE.findall(piece)):
                into = rest
            into += [self._controls[piece]] if piece in self._controls else self._ids(piece, turns)
        return PromptTokens(prefix, rest) if rest else PromptTokens([], prefix)

    def _ids(self, piece: str, turns: Turns) -> list[int]:
        text = _PLACE.sub(lambda mark: turns[int(mark[1])][1], piece)
        return list(self._text.encode(text, add_special_tokens=False).ids)


def _raise(complaint: str) -> NoReturn:
    raise TemplateError(complaint)
