"""The log of a server or worker. Each line carries the ids of the request or job that wrote it."""

import json
import logging
import sys
from datetime import UTC, datetime
from typing import Literal

from pydantic import field_validator

from studyhall.core.settings import EnvSettings
from studyhall.core.tracing import current_ids


class LogSettings(EnvSettings):
    log_level: Literal["debug", "info", "warning", "error"] = "warning"
    log_format: Literal["json", "text"] | None = None
    """By default, text for a terminal and JSON for anything else."""

    @field_validator("log_level", "log_format", mode="before")
    @classmethod
    def _any_case(cls, value: object) -> object:
        return value.strip().lower() if isinstance(value, str) else value


def _fields(record: logging.LogRecord) -> dict[str, object]:
    """A call adds its own with `extra={"fields": {...}}`."""
    return {f"{name}_id": value for name, value in current_ids().items()} | getattr(record, "fields", {})


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **_fields(record),
        }
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return json.dumps(line, ensure_ascii=False)


class TextLines(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        fields = "".join(f" {name}={value!r}" for name, value in _fields(record).items())
        return f"{self.formatTime(record)} {record.levelname} {record.name}: {record.message}{fields}"


def start_logging(settings: LogSettings) -> None:
    as_text = settings.log_format == "text" if settings.log_format else sys.stderr.isatty()
    handler = logging.StreamHandler()
    handler.setFormatter(TextLines() if as_text else JsonLines())
    # Libraries stay at warnings: below that they log the addresses they call, with the words searched for.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("studyhall").setLevel(settings.log_level.upper())
