from filelock import FileLock

from tests.support.commands import json_lines, studyhall
from tests.support.local_model import SMALL_MODEL, own_folder, set_speed


def test_install_a_refused_replacement_and_remove(tiny_chat, mirror, monkeypatch):
    done = studyhall("model", "install", tiny_chat.folder, "--json")
    [found] = json_lines(done)
    assert (found["name"], found["licence"], found["reads_per_second"] > 0) == ("tiny-chat", "mit", True)
    assert "(licence: mit)" in done.stderr and "Converting 100%" in done.stderr
    assert mirror.requests == []

    monkeypatch.setenv("STUDYHALL_LANGUAGE", "zh")
    tiny_chat.write({"config.json": tiny_chat.config | {"model_type": "gemma"}})
    refusal = studyhall("model", "install", "school/other", status=1).stderr
    assert '无法安装 school/other（config.json: model_type = "gemma"）' in refusal
    assert mirror.asked_for(".safetensors") == []
    assert json_lines(studyhall("model", "status", "--json")) == [found]

    root = own_folder().path.parent
    with FileLock(root / "install.lock"):
        assert "正在安装" in studyhall("model", "remove", status=1).stderr
    studyhall("model", "remove")
    assert [path for path in root.iterdir() if path.suffix != ".lock"] == []


def test_doctor_times_it_and_says_what_it_is_used_for(installed):
    set_speed(reads=0.001, writes=0.001)
    assert "Too slow for, and so not used for: routing messages; chat" in studyhall("model", "status").stdout
    checks = {check["part"]: check for check in json_lines(studyhall("doctor", "--json"))}
    assert checks["local"]["state"] == "ok"
    assert "Fast enough for: grading in the background" in checks["local"]["detail"]
    assert "reads 0 tokens" not in checks["local"]["detail"]
    assert SMALL_MODEL in checks["model"]["detail"]
    assert f"{SMALL_MODEL} gave the right verdict" in checks["verdicts"]["detail"]
