"""One request to the model server, through the `openai` SDK. Slow to import, so only a call does."""

import asyncio
import json
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from typing import Any
from urllib.request import getproxies, proxy_bypass

import httpx2
import openai
from pydantic_core import from_json

from studyhall.llm.completion import TakeChunk
from studyhall.llm.errors import ModelError
from studyhall.llm.profiles import Profile
from studyhall.llm.refusals import refusal
from studyhall.llm.settings import ModelSettings

_CONNECT_SECONDS = 5
_KEEP_ALIVE_SECONDS = 4  # vLLM and llama.cpp close an idle connection at 5
_LAST_BYTES_SECONDS = 0.1
_MOST_BYTES = 16_000_000
_WAITED_SECONDS = 0.002
_LONGEST_REST_SECONDS = 0.5
_NO_CONNECTION = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError)


class ModelEndpoint:
    """A connection belongs to an event loop, so each loop has a pool. Leaving a request closes it."""

    def __init__(self, settings: ModelSettings) -> None:
        base = httpx2.URL(str(settings.llm_base_url))
        path = base.path.rstrip("/").removesuffix("/chat/completions")
        self._url = base.copy_with(path=f"{path}/chat/completions")  # keeps the query, which Azure needs
        self._key = settings.llm_api_key.get_secret_value().strip() if settings.llm_api_key else ""
        self._idle = settings.llm_idle_timeout
        self._tls = httpx2.create_ssl_context()
        self._proxy = _proxy_for(self._url)
        self._clients: dict[
            asyncio.AbstractEventLoop, tuple[openai.AsyncOpenAI, AsyncGenerator[openai.AsyncOpenAI]]
        ] = {}

    async def post(self, body: dict[str, Any], profile: Profile, take: TakeChunk) -> None:
        """Hands `take` each chunk of a streamed response, or the whole of a plain one."""
        try:
            async with aclosing(await self._send(body, profile)) as response:
                if "event-stream" in response.headers.get("content-type", ""):
                    await _read_events(response, lambda event: take(self._decode(event, profile)))
                else:
                    take(self._decode(await _read_whole(response), profile))
        except openai.APIStatusError as error:
            retry_after = error.response.headers.get("retry-after", "")
            raise refusal(error.status_code, error.response.text, profile, self._key, retry_after) from None
        except openai.APIConnectionError as error:
            raise self._broken(error.__cause__ or error) from None
        except httpx2.RequestError as error:
            raise self._broken(error) from None

    async def _send(self, body: dict[str, Any], profile: Profile) -> httpx2.Response:
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelError("auth", "the key has characters that no key has")
        client = await self._client()
        # The SDK's own headers hold what OPENAI_* variables say, which is not meant for this server.
        headers: dict[str, str | openai.Omit] = dict.fromkeys(client.default_headers, openai.omit)
        headers["Content-Type"] = "application/json"
        headers["Authorization"] = f"Bearer {self._key}" if self._key else openai.omit
        if self._key and profile.key_header:
            headers[profile.key_header] = self._key
        # A server that does not stream is silent until it has finished.
        timeout = httpx2.Timeout(self._idle if body.get("stream") else None, connect=_CONNECT_SECONDS)
        return await client.post(
            str(self._url),
            cast_to=httpx2.Response,
            content=json.dumps(body, ensure_ascii=False).encode("utf-8", "replace"),
            options={"headers": headers, "timeout": timeout},
            stream=True,
        )

    async def _client(self) -> openai.AsyncOpenAI:
        loop = asyncio.get_running_loop()
        if loop not in self._clients:
            life = self._client_for_life_of(loop)
            self._clients[loop] = await anext(life), life
        return self._clients[loop][0]

    async def _client_for_life_of(
        self, loop: asyncio.AbstractEventLoop
    ) -> AsyncGenerator[openai.AsyncOpenAI]:
        """A generator, because a loop closes those as it ends."""
        # The gateway's slots are the cap on connections.
        limits = httpx2.Limits(max_connections=None, keepalive_expiry=_KEEP_ALIVE_SECONDS)
        try:
            http = httpx2.AsyncClient(verify=self._tls, proxy=self._proxy, trust_env=False, limits=limits)
        except (ImportError, ValueError, httpx2.InvalidURL):
            raise ModelError("unreachable", "the environment's proxy is not an HTTP proxy") from None
        client = openai.AsyncOpenAI(base_url=self._url, api_key="unused", max_retries=0, http_client=http)
        try:
            yield client
        finally:
            del self._clients[loop]
            await client.close()

    def _decode(self, data: bytes, profile: Profile) -> dict[str, Any]:
        try:
            decoded = from_json(data)
        except ValueError:
            decoded = _read_leniently(data)
        if not isinstance(decoded, dict):
            raise ModelError("junk", "not a JSON object")
        if decoded.get("error"):  # once a stream has begun, a failure can only come inside it
            raise refusal(500, data.decode("utf-8", "replace"), profile, self._key)
        return decoded

    def _broken(self, error: BaseException) -> ModelError:
        if isinstance(error, _NO_CONNECTION):
            reason = str(error) or type(error).__name__
            return ModelError("unreachable", f"{self._url.netloc.decode()}: {reason}")
        if isinstance(error, httpx2.TimeoutException):
            return ModelError("timeout", f"silent for {self._idle:g} s")
        return ModelError("interrupted", type(error).__name__)


def _proxy_for(url: httpx2.URL) -> str | None:
    """httpx's `trust_env` would fail on a SOCKS proxy in ALL_PROXY, even where that one is not used."""
    proxies = getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(url.netloc.decode()):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _read_leniently(data: bytes) -> object:
    """A token may end inside a character, and one such chunk should not lose the reply."""
    try:
        return json.loads(data.decode("utf-8", "replace"))
    except (ValueError, RecursionError):
        return None


async def _read_events(response: httpx2.Response, take: Callable[[bytes], None]) -> None:
    """Reads in bursts, since waking for each token costs more than all else in an answer.

    Having had to wait for data, it has caught up, and rests while more gathers. The rests grow with the
    reply, whose end is soon far ahead of any reader. The lines are split here because the event readers of
    httpx and the SDK cost at least half as much again.
    """
    unfinished, first_at, last_at, rested = b"", 0.0, 0.0, False
    async with aclosing(response.aiter_bytes()) as body:
        async for data in body:
            now = time.monotonic()
            first_at = first_at or now
            rested = not rested and now - last_at > _WAITED_SECONDS
            if rested:
                await asyncio.sleep(min(now - first_at, _LONGEST_REST_SECONDS))
            *lines, unfinished = (unfinished + data).split(b"\n")
            for line in lines:
                if line and not _take_line(line, take):
                    await _drain(body)
                    return
            if len(unfinished) > _MOST_BYTES:
                raise ModelError("junk", "endless line")
            last_at = time.monotonic()
    _take_line(unfinished, take)


def _take_line(line: bytes, take: Callable[[bytes], None]) -> bool:
    """Whether the stream goes on."""
    event = line[5:].strip() if line.startswith(b"data:") else b""
    if event and event != b"[DONE]":
        take(event)
    return event != b"[DONE]"


async def _drain(body: AsyncGenerator[bytes]) -> None:
    """A connection goes back to the pool only if its response was read to the end."""
    with suppress(TimeoutError, httpx2.RequestError):
        async with asyncio.timeout(_LAST_BYTES_SECONDS):
            await anext(body, None)


async def _read_whole(response: httpx2.Response) -> bytes:
    whole = bytearray()
    async with aclosing(response.aiter_bytes()) as body:
        async for data in body:
            whole += data
            if len(whole) > _MOST_BYTES:
                raise ModelError("junk", "endless body")
    return bytes(whole)
