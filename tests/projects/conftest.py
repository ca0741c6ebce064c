import tempfile
from pathlib import Path

import pytest

from studyhall.projects import reading
from studyhall.projects.analysis import analyse_zip


@pytest.fixture
def in_process(monkeypatch, tmp_path, no_encoder):
    """Spares the child's start. The functions put in the list run as the next analysis ends."""
    meanwhile = []

    async def analyse(name, data, language, progress):
        analysis = analyse_zip(name, data, Path(tempfile.mkdtemp(dir=tmp_path)), language, progress)
        while meanwhile:
            meanwhile.pop()()
        return analysis

    monkeypatch.setattr(reading, "analyse_isolated", analyse)
    return meanwhile
