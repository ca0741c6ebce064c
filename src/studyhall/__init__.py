"""Studyhall, a teaching assistant for programming schools. Only the names exported here are public."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from studyhall.core.agents import AgentRequest, AgentResponse
    from studyhall.library import Orchestrator

__all__ = ["AgentRequest", "AgentResponse", "Orchestrator"]
_HOMES = {"AgentRequest": "core.agents", "AgentResponse": "core.agents", "Orchestrator": "library"}

# LangGraph reads this when it is imported. Without it, loading a checkpoint calls any type that it names.
os.environ.setdefault("LANGGRAPH_STRICT_MSGPACK", "true")


def __getattr__(name: str) -> object:
    """Imports an exported name on first use, so that commands start quickly."""
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(f"studyhall.{_HOMES[name]}"), name)
