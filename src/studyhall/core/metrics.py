"""What Prometheus reads. No label names a person, a course or a school."""

from prometheus_client import Counter, Histogram

_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120, 600)

REQUESTS = Histogram(
    "studyhall_request_seconds", "HTTP requests", ["method", "route", "status"], buckets=_SECONDS
)
STEPS = Histogram("studyhall_step_seconds", "Traced steps", ["step", "outcome"], buckets=_SECONDS)
TOKENS = Counter("studyhall_model_tokens", "Tokens of chat models", ["model", "agent", "kind"])
ANSWERS = Counter("studyhall_answers", "Answers of Q&A", ["mode"])
