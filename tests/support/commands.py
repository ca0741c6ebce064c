"""Runs `studyhall` as a user does."""

import json
import subprocess
import sys
from pathlib import Path

STUDYHALL = str(Path(sys.executable).with_name("studyhall"))
INPUTS = Path(__file__).parent.parent / "inputs"


def studyhall(*arguments, stdin="", status=0):
    done = subprocess.run(
        [STUDYHALL, *map(str, arguments)], input=stdin, capture_output=True, encoding="utf-8", timeout=300
    )
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def json_lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]
