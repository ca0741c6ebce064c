"""Decides which agent a message is for: by rule, then by the local encoder, and last by a chat model."""

from studyhall.assistant.routing.router import Router
from studyhall.assistant.routing.schemas import AGENT_LABELS, TEMPLATE_LABELS, Label, PreviousTurn, Route

__all__ = ["AGENT_LABELS", "TEMPLATE_LABELS", "Label", "PreviousTurn", "Route", "Router"]
