"""One HTTP request to the model server."""

import asyncio
import json
import ssl
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any

import httpx2

from studyhall.llm.dialects import cause_of
from studyhall.llm.errors import ModelError
from studyhall.llm.settings import ModelSettings

_CONNECT_SECONDS = 5
_MOST_BYTES = 16_000_000
_DETAIL_CHARACTERS = 300
_HAD_TO_WAIT_SECONDS = 0.002


@cache
def _tls() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


class Endpoint:
    """Each request has its own connection: nothing is tied to one event loop, and leaving closes it."""

    def __init__(self, settings: ModelSettings) -> None:
        self._base = str(settings.llm_base_url).rstrip("/").removesuffix("/chat/completions")
        self._key = settings.llm_api_key.get_secret_value().strip() if settings.llm_api_key else ""
        self._idle = settings.llm_idle_timeout

    async def post(self, path: str, body: dict[str, Any], take: Callable[[dict[str, Any]], None]) -> None:
        """Hands `take` each event of a streamed response, or the whole of a plain one."""
        async with self._response(path, body) as response:
            if not response.is_success:
                text = (await _read(response)).decode("utf-8", "replace")
                raise self._failure(response.status_code, text, _retry_after(response))
            if "event-stream" not in response.headers.get("content-type", ""):
                take(self._decode(await _read(response)))
                return
            rest = b""
            async for data in _in_bursts(response.aiter_bytes()):
                # Not `aiter_lines`, which also splits at U+2028 and the like inside a JSON string.
                *lines, rest = (rest + data).split(b"\n")
                if not all(self._take_line(line, take) for line in lines):
                    return
                if len(rest) > _MOST_BYTES:
                    raise ModelError("junk", "endless line")
            self._take_line(rest, take)

    def _take_line(self, line: bytes, take: Callable[[dict[str, Any]], None]) -> bool:
        """Whether the stream goes on."""
        event = line[5:].strip() if line.startswith(b"data:") else b""
        if event and event != b"[DONE]":
            take(self._decode(event))
        return event != b"[DONE]"

    @asynccontextmanager
    async def _response(self, path: str, body: dict[str, Any]) -> AsyncIterator[httpx2.Response]:
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelError("auth", "the key has characters that no key has")
        headers = {"Content-Type": "application/json"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        content = json.dumps(body, ensure_ascii=False).encode("utf-8", "replace")
        timeout = httpx2.Timeout(self._idle, connect=_CONNECT_SECONDS)
        try:
            async with (
                httpx2.AsyncClient(verify=_tls(), timeout=timeout) as client,
                client.stream("POST", self._base + path, content=content, headers=headers) as response,
            ):
                yield response
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
            raise ModelError("unreachable", str(error) or type(error).__name__) from None
        except httpx2.TimeoutException:
            raise ModelError("timeout", f"silent for {self._idle:g} s") from None
        except httpx2.HTTPError as error:
            raise ModelError("interrupted", type(error).__name__) from None

    def _decode(self, data: bytes) -> dict[str, Any]:
        text = data.decode("utf-8", "replace")
        try:
            decoded = json.loads(text)
        except (ValueError, RecursionError):
            decoded = None
        if not isinstance(decoded, dict):
            raise ModelError("junk", "not a JSON object")
        if decoded.get("error"):  # once a stream has begun, a failure can only come inside it
            raise self._failure(500, text)
        return decoded

    def _failure(self, status: int, body: str, retry_after: float = 0) -> ModelError:
        said = body
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            said = str(json.loads(body)["error"]["message"])
        if self._key:
            said = said.replace(self._key, "***")
        detail = f"HTTP {status}: {' '.join(said.split())[:_DETAIL_CHARACTERS]}".removesuffix(": ")
        return ModelError(cause_of(status, body), detail, retry_after)


def gathering_seconds(started: float) -> float:
    """How long text may pile up. It grows with the reply, whose end is soon far ahead of any reader."""
    return min((time.monotonic() - started) / 10, 0.3)


async def _in_bursts(stream: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """Rests whenever it has caught up, since waking for each token costs more than all else in an answer."""
    started = None
    asked = time.monotonic()
    async for data in stream:
        caught_up = time.monotonic() - asked > _HAD_TO_WAIT_SECONDS
        started = started or time.monotonic()
        yield data
        if caught_up:
            await asyncio.sleep(gathering_seconds(started))
        asked = time.monotonic()


async def _read(response: httpx2.Response) -> bytes:
    body = bytearray()
    async for data in response.aiter_bytes():
        body += data
        if len(body) > _MOST_BYTES:
            raise ModelError("junk", "endless body")
    return bytes(body)


def _retry_after(response: httpx2.Response) -> float:
    """The header holds seconds or a date."""
    value = response.headers.get("retry-after", "")
    with suppress(ValueError):
        return max(0, float(value))
    with suppress(ValueError):
        return max(0, parsedate_to_datetime(value).timestamp() - time.time())
    return 0
