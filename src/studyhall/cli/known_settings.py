"""Finds mistyped settings and idle lines of `.env`, which are otherwise ignored in silence."""

import os
from collections.abc import Iterator
from difflib import get_close_matches
from pkgutil import resolve_name

from studyhall.core.env_file import PREFIX, is_setting, read_env_file
from studyhall.core.health import Check
from studyhall.core.messages import Message
from studyhall.core.settings import EnvSettings

_FOR_COMPOSE = "POSTGRES_PASSWORD"  # deploy/compose.yaml reads it from the same file
# Those that are slow to import come last.
GROUPS = (
    "core.settings:Settings",
    "core.logs:LogSettings",
    "core.tracing:TraceSettings",
    "llm.settings:ModelSettings",
    "local_model.settings:LocalModelSettings",
    "encoder.settings:EncoderSettings",
    "sandbox.settings:SandboxSettings",
    "websearch.settings:SearchSettings",
    "jobs.settings:WorkerSettings",
    "documents.settings:DocumentSettings",
    "assistant.pipelines:AssistantSettings",
    "server.chat_processes.settings:ProcessSettings",
    "server.rates:RateSettings",
    "server.scraping:MetricsSettings",
    "mcp_servers.http:McpSettings",
)


def groups() -> Iterator[type[EnvSettings]]:
    return (resolve_name(f"studyhall.{name}") for name in GROUPS)


def names_in(group: type[EnvSettings]) -> set[str]:
    return {PREFIX + name.upper() for name in group.model_fields}


def check_names() -> list[Check]:
    return [Check("settings", "limited", message) for message in (*_idle_lines(), *_mistyped())]


def _idle_lines() -> list[Message]:
    idle = [
        name for name in read_env_file() if not is_setting(name) and name not in (*os.environ, _FOR_COMPOSE)
    ]
    return [Message("cli.idle_lines", {"names": ", ".join(idle)})] if idle else []


def _mistyped() -> list[Message]:
    given = {name.upper() for name in (*os.environ, *read_env_file())}
    unknown, known = {name for name in given if name.startswith(PREFIX)}, set[str]()
    for group in groups():
        known |= names_in(group)
        if not (unknown := unknown - known):
            break
    nearest = {name: get_close_matches(name, known, n=1, cutoff=0)[0] for name in sorted(unknown)}
    return [
        Message("cli.unknown_setting", {"name": name, "nearest": other}) for name, other in nearest.items()
    ]
