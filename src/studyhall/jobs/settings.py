from pydantic import Field

from studyhall.core.settings import EnvSettings


class WorkerSettings(EnvSettings):
    worker_slots: int = Field(default=2, ge=1)
    """Jobs of one kind that a process runs at once."""
    worker_dead_after: float = Field(default=20, ge=1)
    """Seconds of silence after which the other workers take over this one's jobs."""
