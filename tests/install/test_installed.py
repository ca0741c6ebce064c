"""The demo and each agent, run from an installed copy. `make test-install` runs these."""

import json
import os
import re
import subprocess
import zipfile
from pathlib import Path

import httpx2

from tests.install.conftest import CHECKOUT, uv
from tests.support.chat import say
from tests.support.commands import INPUTS, json_lines, studyhall
from tests.support.live import LiveServer
from tests.support.programs import require
from tests.support.tiny_chat_model import TinyChatModel

ANSWERS = """student_id,name,1,7,8
1,Right,C,"The file is closed automatically, even on an error.","print(['even', 'odd'][int(input()) % 2])"
2,Half,A,It is faster.,print('even')
"""


def test_the_wheel_holds_every_file_of_the_source(wheel):
    listing = [require("git"), "ls-files", "-z"]
    tracked = subprocess.check_output(listing, cwd=CHECKOUT / "src", encoding="utf-8").split("\0")
    with zipfile.ZipFile(wheel) as archive:
        packed = set(archive.namelist())
    assert {name for name in tracked if (CHECKOUT / "src" / name).is_file()} - packed == set()


def test_doctor_says_what_is_limited(installed):
    checks = {check["part"]: check for check in json_lines(studyhall("doctor", "--json"))}
    assert checks["database"]["state"] == "ok"
    assert checks["encoder"]["state"] == ("ok" if installed.has_encoder else "limited")
    assert installed.has_encoder or "HF_ENDPOINT" in checks["encoder"]["detail"]
    assert re.match(f"(Python runs in )?{installed.sandbox}", checks["sandbox"]["detail"])


def test_the_demo_serves_its_pages_and_answers_in_both_languages(installed, tmp_path):
    demo = LiveServer(tmp_path / "demo.log", "demo", program=[installed.command])
    try:
        demo.start()
        [password] = re.findall(r"^ +student +(\S+)$", demo.log.read_text(), re.MULTILINE)
        with httpx2.Client(base_url=demo.url, trust_env=False, timeout=120, follow_redirects=True) as client:
            login = client.post("/api/v1/login", json={"username": "student", "password": password})
            client.headers["X-CSRF-Token"] = login.json()["csrf_token"]
            assets = re.findall(r'"(/static/[^"]+)"', client.get("/").text)
            assert {client.get(asset).status_code for asset in assets} == {200}
            assert "takes a function" in say(client, "What is a decorator?").text
            assert "接收一个函数" in say(client, "什么是装饰器？").text
    finally:
        demo.kill()
    log = demo.log.read_text()
    assert "Traceback" not in log
    # The hub is tried once, at the start, so no request waits for it.
    assert log.count("Could not download") == (0 if installed.has_encoder else 1)


def test_answers_are_graded_and_programs_are_run(installed):
    Path("answers.csv").write_text(ANSWERS)
    done = studyhall("grade", INPUTS / "paper-en.yaml", "answers.csv", "--json")
    right, half = ({item["id"]: item["score"] for item in line["items"]} for line in json_lines(done))
    assert (right["1"], right["8"], half["1"], half["8"]) == (2, 8, 0, 4)
    assert right["7"] > half["7"]


def test_a_local_model_is_converted_and_run(installed, tmp_path, monkeypatch):
    monkeypatch.delenv("STUDYHALL_LOCAL_MODEL")
    [found] = json_lines(studyhall("model", "install", TinyChatModel(tmp_path / "tiny").folder, "--json"))
    assert (found["name"], found["reads_per_second"] > 0) == ("tiny", True)


def test_the_better_resume_scores_higher(installed):
    samples = installed.package / "demo" / "sample_resumes"
    drafts = samples / "first-draft.md", samples / "second-draft.md"
    first, second, pdf = json_lines(studyhall("resume", *drafts, INPUTS / "resume-plain.pdf", "--json"))
    assert second["weighted_score"] > first["weighted_score"]
    assert pdf["weighted_score"] > 0


def test_an_interview_ends_with_a_report(installed):
    answer = "A list is mutable and a tuple is not, so I chose a tuple as the key of the dictionary.\n"
    project = installed.package / "demo" / "project"
    done = studyhall("interview", "--topic", "python", "--project", project, "--json", stdin=answer * 60)
    *turns, report = json_lines(done)
    assert {"technical", "project"} <= {turn["stage"] for turn in turns}
    assert report["questions"] and 0 <= report["weighted_score"] <= 100


def test_codedocs_follows_a_project_to_its_tables(installed):
    studyhall("codedocs", installed.package / "demo" / "project", "-o", "doc", "--yes")
    facts = json.loads(Path("doc/facts.json").read_bytes())
    assert {table for endpoint in facts["endpoints"] for table in endpoint["writes"]} == {"book", "loan"}
    assert Path("doc/模块索引.md").stat().st_size


def test_the_webassembly_sandbox_passes_the_sandbox_tests(git_with_no_bubblewrap, tmp_path):
    """They do not exist on Python 3.11. pytest fails when it finds none."""
    python, tools = git_with_no_bubblewrap.python, tmp_path / "tools"
    lock = CHECKOUT / "requirements.lock"
    uv("pip", "install", "--python", python, "--target", tools, "--constraints", lock, "pytest", "hypothesis")
    subprocess.run(
        [
            python,
            "-m",
            "pytest",
            "-q",
            "-p",
            "no:cacheprovider",
            CHECKOUT / "tests" / "sandbox",
            "-k",
            "wasm",
        ],
        env=os.environ | git_with_no_bubblewrap.environment | {"PYTHONPATH": str(tools)},
        check=True,
    )
