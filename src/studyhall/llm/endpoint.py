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
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import httpx2
from aiohttp.http import HttpProcessingError

from studyhall.llm.dialects import cause_of
from studyhall.llm.errors import ModelError
from studyhall.llm.settings import ModelSettings

_CONNECT_SECONDS = 5
_MOST_BYTES = 16_000_000
_DETAIL_CHARACTERS = 300
_CAUGHT_UP_BYTES = 16_000
_LONGEST_REST_SECONDS = 0.3
_NO_CONNECTION = (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError, aiohttp.ClientHttpProxyError)


@cache
def _tls() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


def _proxy_for(url: str) -> str | None:
    """aiohttp's own `trust_env` would look again, in a thread, for each request."""
    address, proxies = urlsplit(url), getproxies()
    proxy = proxies.get(address.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(address.netloc):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


class Endpoint:
    """Each request has its own connection: nothing is tied to one event loop, and leaving closes it.

    It uses aiohttp, whose parser is in C: with httpx, reading the stream was a third of an answer's cost.
    """

    def __init__(self, settings: ModelSettings) -> None:
        self._base = str(settings.llm_base_url).rstrip("/").removesuffix("/chat/completions")
        self._key = settings.llm_api_key.get_secret_value().strip() if settings.llm_api_key else ""
        self._idle = settings.llm_idle_timeout
        self._proxy = _proxy_for(self._base)

    async def post(self, path: str, body: dict[str, Any], take: Callable[[dict[str, Any]], None]) -> None:
        """Hands `take` each event of a streamed response, or the whole of a plain one."""
        async with self._response(path, body) as response:
            if not 200 <= response.status < 300:
                text = (await _read(response)).decode("utf-8", "replace")
                raise self._failure(response.status, text, _retry_after(response))
            if "event-stream" not in response.headers.get("content-type", ""):
                take(self._decode(await _read(response)))
                return
            rest = b""
            async for data in _in_bursts(response):
                # Split as bytes: as text, U+2028 and the like inside a JSON string would end a line.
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
    async def _response(self, path: str, body: dict[str, Any]) -> AsyncIterator[aiohttp.ClientResponse]:
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelError("auth", "the key has characters that no key has")
        headers = {"Content-Type": "application/json"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        content = json.dumps(body, ensure_ascii=False).encode("utf-8", "replace")
        timeout = aiohttp.ClientTimeout(connect=_CONNECT_SECONDS, sock_read=self._idle)
        try:
            async with (
                aiohttp.ClientSession(headers=headers, timeout=timeout, proxy=self._proxy) as client,
                client.post(self._base + path, data=content, ssl=_tls(), allow_redirects=False) as response,
            ):
                yield response
        except _NO_CONNECTION as error:
            raise ModelError("unreachable", str(error) or type(error).__name__) from None
        except aiohttp.SocketTimeoutError:
            raise ModelError("timeout", f"silent for {self._idle:g} s") from None
        except (aiohttp.ClientError, HttpProcessingError) as error:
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


async def _in_bursts(response: aiohttp.ClientResponse) -> AsyncIterator[bytes]:
    """Rests whenever it has caught up, since waking for each token costs more than all else in an answer.

    The rests grow with the reply, whose end is soon far ahead of any reader.
    """
    started = None
    async for data in response.content.iter_any():
        started = started or time.monotonic()
        yield data
        if len(data) < _CAUGHT_UP_BYTES and response.connection and (socket := response.connection.transport):
            socket.pause_reading()
            await asyncio.sleep(min((time.monotonic() - started) / 4, _LONGEST_REST_SECONDS))
            if not socket.is_closing():
                socket.resume_reading()


async def _read(response: aiohttp.ClientResponse) -> bytes:
    body = bytearray()
    async for data in response.content.iter_any():
        body += data
        if len(body) > _MOST_BYTES:
            raise ModelError("junk", "endless body")
    return bytes(body)


def _retry_after(response: aiohttp.ClientResponse) -> float:
    """The header holds seconds or a date."""
    value = response.headers.get("retry-after", "")
    with suppress(ValueError):
        return max(0, float(value))
    with suppress(ValueError):
        return max(0, parsedate_to_datetime(value).timestamp() - time.time())
    return 0
