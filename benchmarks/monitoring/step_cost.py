"""CPU for one traced step, with traces off and with a collector on loopback.

Run from the repository's root: python -m benchmarks.monitoring.step_cost
"""

import time

from studyhall.core.tracing import TraceSettings, exporting, step
from tests.support.stand_ins import Collector

STEPS = 2000  # within the exporter's queue, so that no span is dropped


def microseconds(endpoint):
    with exporting(TraceSettings(otlp_endpoint=endpoint)):
        started = time.process_time()
        for _ in range(STEPS):
            with step("retrieval") as one:
                one.note({"hits": 5, "verdict": "covered"})
    return (time.process_time() - started) / STEPS * 1e6


if __name__ == "__main__":
    with Collector() as collector:
        for name, endpoint in (("off", None), ("on", collector.url)):
            print(f"{name}: {min(microseconds(endpoint) for _ in range(3)):.0f} µs a step")
