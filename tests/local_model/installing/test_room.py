import shutil
from types import SimpleNamespace

import pytest

from studyhall.core.errors import Refused
from studyhall.local_model.installing import room

GB = 10**9


def test_the_default_model_needs_5_gb_of_a_containers_memory_and_8_of_disk(tmp_path, monkeypatch):
    def check(memory, disk):
        (tmp_path / "limit").write_text(f"{memory * GB}\n")
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=disk * GB))
        room.check_room(tmp_path, to_download=5_067_000_000, weight_bytes=2_533_000_000)

    monkeypatch.setattr(room, "_CONTAINER_LIMIT", tmp_path / "limit")
    monkeypatch.setattr(room.psutil, "virtual_memory", lambda: SimpleNamespace(total=64 * GB))
    check(memory=5, disk=9)
    with pytest.raises(Refused, match=r"about 5\.0 GB of memory, and has 4\.0"):
        check(memory=4, disk=9)
    with pytest.raises(Refused, match=r"needs 8\.1 GB free .* has 8\.0"):
        check(memory=5, disk=8)
