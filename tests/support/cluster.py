"""Several processes of one school, and people who call them over HTTP."""

import time

import httpx2
from sqlalchemy import select

from studyhall.jobs.tables import Job
from tests.support.commands import STUDYHALL
from tests.support.processes import Process


class Worker(Process):
    def __init__(self, log, command=(STUDYHALL, "worker")):
        super().__init__(log, command)


class Remote(httpx2.Client):
    """One of a `School`'s people, calling a live server."""

    def __init__(self, server, person):
        headers = {"Authorization": person.headers["Authorization"]}
        super().__init__(base_url=server.url, headers=headers, trust_env=False, timeout=120)
        self.actor = person.actor

    def api(self, method, path, json=None, *, or_status=None, **options):
        """Tries again while the server or its database is away, as a person would."""
        deadline = time.monotonic() + 300
        while time.monotonic() < deadline:
            try:
                response = self.request(method, f"/api/v1{path}", json=json, **options)
                if response.status_code != 503:
                    assert response.is_success or response.status_code == or_status, response.text
                    return response.json() if response.content else None
            except httpx2.TransportError:
                pass
            time.sleep(0.2)
        raise AssertionError(f"{path} was never answered")


def jobs_in(services, *states):
    with services.db.read_all_schools() as session:
        return session.scalars(select(Job).where(Job.state.in_(states))).all()
