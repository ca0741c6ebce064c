"""What the rest of the product calls."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Sequence
from pathlib import Path
from typing import cast, get_args

from studyhall.core.health import Check
from studyhall.core.messages import Message
from studyhall.llm.accounting import Caller, Purpose, UsageLedger
from studyhall.llm.calls import Call, Dispatcher
from studyhall.llm.chat import Chat, ChatModel
from studyhall.llm.errors import ModelError
from studyhall.llm.parsing import Unusable, parse_output
from studyhall.llm.prompt import Output, Prompt, Turn, Variables, size_of
from studyhall.llm.settings import ModelSettings

_REPAIR = Prompt(Path(__file__).with_name("repair.jinja"))
_GREETING = Turn("user", "Reply with the word OK.")
_LOOK_AHEAD_SECONDS = 0.25
"""How long the start of a reply is watched for signs that it is think text."""


class Gateway:
    """Every failure is a `ModelError`. One gateway may serve several threads and event loops."""

    def __init__(self, settings: ModelSettings, ledger: UsageLedger | None = None) -> None:
        self._settings = settings
        self._dispatcher = Dispatcher(settings, ledger)
        self._models = {
            name: ChatModel(name, settings) for name in map(self.model_for, get_args(Purpose)) if name
        }

    @property
    def configured(self) -> bool:
        return bool(self._models)

    def model_for(self, purpose: Purpose) -> str | None:
        settings = self._settings
        own = {
            "routing": settings.llm_routing_model,
            "answering": settings.llm_answering_model,
            "grading": settings.llm_grading_model,
        }
        return (own[purpose] or settings.llm_model) if settings.llm_base_url else None

    def room(
        self, prompt: Prompt[Output], variables: Variables, *, purpose: Purpose, history: Sequence[Turn] = ()
    ) -> int:
        """How many more tokens, by `estimate_tokens`, this prompt could hold. Below 0 it is refused."""
        return self._model(purpose).prompt_tokens - size_of(prompt.render(variables, history))

    async def ask(
        self,
        prompt: Prompt[Output],
        variables: Variables,
        *,
        purpose: Purpose,
        caller: Caller,
        history: Sequence[Turn] = (),
        check: Callable[[Output], str | None] | None = None,
    ) -> Output:
        """The whole reply, as the prompt's output model or else as text.

        `check` returns a complaint for the model, or None. A reply that is unusable, or that draws a
        complaint, is asked for once more.
        """
        model = self._model(purpose)
        turns = prompt.render(variables, history)
        for _ in range(2):
            chat, text = self._chat(model, turns, prompt, shown_live=False), ""
            try:
                await self._dispatcher.run(Call(purpose, caller), chat)
                text = chat.whole_text()
                return _read(text, prompt, check)
            except Unusable as complaint:
                failure, problem = ModelError("invalid_reply", str(complaint)), str(complaint)
            except ModelError as error:
                if error.cause != "cut_off":
                    raise
                failure, problem = error, "It was cut off. Be much briefer."
            turns = _with_repair(turns, text, problem, model.prompt_tokens)
        raise failure

    async def stream(
        self,
        prompt: Prompt[str],
        variables: Variables,
        *,
        purpose: Purpose,
        caller: Caller,
        history: Sequence[Turn] = (),
    ) -> AsyncGenerator[str, None]:
        """The reply's text as it comes. Closing or cancelling this closes the request."""
        model = self._model(purpose)
        chat = self._chat(model, prompt.render(variables, history), prompt, shown_live=True)
        # A task of its own, so that a slow reader neither holds a slot nor runs down the deadline.
        call = asyncio.create_task(self._dispatcher.run(Call(purpose, caller), chat))
        call.add_done_callback(lambda _: chat.changed.set())
        try:
            while not (call.done() or chat.visible.has_text):
                await chat.changed.wait()
                chat.changed.clear()
            if model.profile.starts_thinking is None:
                await asyncio.wait([call], timeout=_LOOK_AHEAD_SECONDS)
                if not call.done() or call.exception():
                    chat.visible.withhold_if_musing()
            while True:
                chat.changed.clear()
                if text := chat.visible.take():
                    yield text
                elif call.done():
                    break
                else:
                    await chat.changed.wait()
            call.result()
            if not chat.visible.has_text:
                raise ModelError("invalid_reply", "The reply is empty.")
        finally:
            call.cancel()
            await asyncio.gather(call, return_exceptions=True)

    def check_settings(self) -> Check:
        """Calls nothing."""
        settings = self._settings
        if self.configured:
            return Check("model", "ok", Message("llm.set_up", {"models": ", ".join(self._models)}))
        half_set = settings.llm_base_url or settings.llm_model or settings.llm_api_key
        return Check("model", "broken" if half_set else "limited", ModelError("not_configured").message)

    async def check(self) -> Check:
        """Calls each chat model, even one that is thought to be down."""
        if not self.configured:
            return self.check_settings()
        for name, model in self._models.items():
            self._dispatcher.forget_outage(name)
            chat = Chat(model, [_GREETING], None, shown_live=False)
            try:
                await self._dispatcher.run(Call("answering", Caller(agent="doctor")), chat)
            except ModelError as error:
                if error.cause != "cut_off":  # a wordy model is a working one
                    return Check("model", "broken", error.message)
        return Check("model", "ok", Message("llm.working", {"models": ", ".join(self._models)}))

    def _model(self, purpose: Purpose) -> ChatModel:
        name = self.model_for(purpose)
        if name is None:
            raise ModelError("not_configured")
        return self._models[name]

    def _chat(self, model: ChatModel, turns: list[Turn], prompt: Prompt[Output], *, shown_live: bool) -> Chat:
        if (size := size_of(turns)) > model.prompt_tokens:
            raise ModelError("too_long", f"about {size} tokens, with room for {model.prompt_tokens}")
        return Chat(model, turns, prompt.schema, shown_live=shown_live)


def _read(text: str, prompt: Prompt[Output], check: Callable[[Output], str | None] | None) -> Output:
    if not text:
        raise Unusable("The reply is empty.")
    output = cast("Output", parse_output(text, prompt.output) if prompt.output else text)
    if check and (complaint := check(output)):
        raise Unusable(complaint)
    return output


def _with_repair(turns: list[Turn], reply: str, problem: str, room: int) -> list[Turn]:
    """Shows the model its reply and the problem; or the problem alone, or neither, as there is room."""
    [note] = _REPAIR.render({"problem": problem})
    with_reply = [*turns, Turn("assistant", reply), note]
    without = [*turns[:-1], Turn("user", f"{turns[-1].content}\n\n{note.content}")]
    options = [with_reply, without] if reply else [without]
    return next((option for option in options if size_of(option) <= room), turns)
