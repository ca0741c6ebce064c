"""The loaded model. One thread uses it."""

import time
from collections.abc import Callable
from typing import Any

import ctranslate2
import numpy as np

from studyhall.core.heap import give_back_freed_memory
from studyhall.local_model.chat_tokens import ChatTokenizer, PromptTokens
from studyhall.local_model.folder import ModelFolder, ModelRecord
from studyhall.local_model.running.wire import OrderFailed, ReplyEnded, SpeedMeasured, WriteOrder

PREFIX_BYTES = 512 * 2**20
_LISTED_TOKENS = 200
"""Enough that an unlikely label has its own small probability, and not 0."""
_TRIAL_READ, _TRIAL_WRITTEN = 128, 8


class ChatEngine:
    def __init__(self, folder: ModelFolder, record: ModelRecord, threads: int) -> None:
        self._record = record
        self._tokenizer = ChatTokenizer(folder.tokenizer, record.chat)
        self._model = ctranslate2.Generator(str(folder.path), compute_type="int8", intra_threads=threads)
        self._prefixes: set[tuple[int, ...]] = set()

    def reply(
        self, order: WriteOrder, written: list[int], on_text: Callable[[str], None], pause: Callable[[], bool]
    ) -> ReplyEnded | OrderFailed | None:
        """None if `pause` said so after some token. Called again, it goes on from what is in `written`."""
        prompt = self._tokenizer.encode(order.turns)
        room = self._record.context_tokens - len(prompt)
        if room < 1:
            detail = f"{len(prompt)} tokens, with room for {self._record.context_tokens}"
            return OrderFailed(cause="too_long", detail=detail)
        reused = len(prompt.prefix) if tuple(prompt.prefix) in self._prefixes else 0
        ended = ReplyEnded(reason="length", prompt_tokens=len(prompt), reused_tokens=reused, reply_tokens=1)
        if order.chances:
            ended.log_chances = self._log_chances(prompt)
            return ended
        most = min(order.most_tokens, room)
        decoder = self._tokenizer.whole.decode_stream(written, skip_special_tokens=True)

        def take(step: Any) -> bool:
            written.append(step.token_id)
            if text := decoder.step(step.token_id):
                on_text(text)
            return pause()

        self._generate(PromptTokens(prompt.prefix, prompt.rest + written), most - len(written), callback=take)
        ended.reply_tokens = len(written)
        if written[-1] in self._record.end_ids:
            ended.reason = "stop"
        elif len(written) < most:
            return None
        return ended

    def measure(self) -> SpeedMeasured:
        def seconds(read: int, written: int) -> float:
            began = time.perf_counter()
            self._generate(PromptTokens([], list(range(read))), written, min_length=written)
            return time.perf_counter() - began

        seconds(2, 1)  # the first call sets up its buffers
        writing = seconds(1, _TRIAL_WRITTEN)
        return SpeedMeasured(reads=_TRIAL_READ / seconds(_TRIAL_READ, 1), writes=_TRIAL_WRITTEN / writing)

    def _log_chances(self, prompt: PromptTokens) -> list[tuple[str, float]]:
        result = self._generate(prompt, 1, return_logits_vocab=True)
        logits = np.array(result.logits[0][0], np.float64).reshape(-1)
        chances = logits - np.logaddexp.reduce(logits)
        likeliest = np.argsort(-chances)[:_LISTED_TOKENS].tolist()
        return [(self._tokenizer.whole.decode([number]), float(chances[number])) for number in likeliest]

    def _generate(self, prompt: PromptTokens, most_tokens: int, **options: object) -> Any:
        if not self._keep(prompt.prefix):
            prompt = PromptTokens([], prompt.prefix + prompt.rest)
        [result] = self._model.generate_batch(
            [list(map(str, prompt.rest))],
            static_prompt=list(map(str, prompt.prefix)) or None,
            include_prompt_in_result=False,
            max_length=most_tokens,
            end_token=self._record.end_ids,
            return_end_token=True,
            **options,
        )
        give_back_freed_memory()
        return result

    def _keep(self, prefix: list[int]) -> bool:
        """Makes room for a prefix. CTranslate2 drops none, except all of them along with the model."""
        most = PREFIX_BYTES // self._record.state_bytes_per_token
        if len(prefix) > most:
            return False
        if sum(map(len, self._prefixes | {tuple(prefix)})) > most:
            self._prefixes.clear()
            self._model.unload_model()
            give_back_freed_memory()
            self._model.load_model()
        self._prefixes.add(tuple(prefix))
        return True
