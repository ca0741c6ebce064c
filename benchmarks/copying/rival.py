"""Runs copydetect with its defaults, in an interpreter that has it. Reads and writes JSON."""

import json
import sys
import tempfile
import time
from pathlib import Path

from copydetect import CopyDetector

for line in sys.stdin:
    job = json.loads(line)
    with tempfile.TemporaryDirectory() as folder:
        detector = CopyDetector(silent=True, autoopen=False)
        for number, text in enumerate([*job["programs"], *job["base"]]):
            path = Path(folder, f"{number:05}.{job['suffix']}")
            path.write_text(text, encoding="utf-8")
            detector.add_file(str(path), "testref" if number < len(job["programs"]) else "boilerplate")
        started = time.process_time()
        detector.run()
        seconds = time.process_time() - started
    shares = detector.similarity_matrix.max(axis=2)
    print(json.dumps({"seconds": seconds, "scores": shares.round(3).tolist()}), flush=True)
