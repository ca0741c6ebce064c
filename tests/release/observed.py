"""The outputs that have no schema, found by using the product, in the form of a record."""

import json
import secrets
from collections import defaultdict
from pathlib import Path

from prometheus_client.metrics import MetricWrapperBase
from prometheus_client.parser import text_string_to_metric_families
from typer.testing import CliRunner

from studyhall.cli.app import build_app
from studyhall.core import metrics as counters
from studyhall.core.messages import PACKAGE_ROOT
from tests.release.record import from_samples, from_schema
from tests.support.chat import say, teach
from tests.support.commands import INPUTS, json_lines, studyhall
from tests.support.furnished import paper

SAMPLES = PACKAGE_ROOT / "demo"
RESUME = SAMPLES / "sample_resumes/second-draft.md"
LESSON = "# Lists\n\nA list keeps items in order, and append adds an item to a list."
QUESTION = "How does append add an item to a list?"


def command_outputs(monkeypatch):
    app, found = build_app(), {}

    def run(name, *arguments, stdin=None):
        done = CliRunner().invoke(app, [*name.split(), *map(str, arguments), "--json"], input=stdin)
        assert done.exit_code == 0, (done.stderr, done.exception)
        found[name] = json_lines(done)

    Path("lists.md").write_text(LESSON)
    Path("batch").write_text(json.dumps({"id": "a", "text": QUESTION}))
    Path("paper.yaml").write_text(json.dumps(paper() | {"questions": paper()["questions"][:3]}))
    Path("sheets.csv").write_text("student_id,name,1,2,3\n001,Sample,A,no,It is mutable.\n")
    Path("roster.csv").write_text("student_id,name\n002,Sample\n")
    Path("quiz.md").write_text("1. Pick one. (2 points)\nA. list\nB. set\n")
    run("course add", "py")
    run("course roster", "py", "roster.csv")
    run("course slips", "py")
    run("user add", "sample", "--role", "student", "--student-number", "001")
    run("user reset-password", "sample")
    run("token create", "sample")
    run("ingest", "py", "lists.md")
    run("search", "py", "--batch", "batch")
    run("ask", "py", "--batch", "batch")
    run("route", "--batch", "batch")
    run("paper import", "quiz.md", "-o", "quiz.yaml")
    run("paper sheet", "paper.yaml", "-o", "sheet.docx")
    run("grade", "paper.yaml", "sheets.csv")
    run("resume", INPUTS / "resume-plain.docx", "--job", SAMPLES / "sample_resumes/job.md")
    [review] = found["resume"]  # which dimension has evidence to show depends on the rules
    review |= {
        "dimensions": {name: {} for name in review["dimensions"]},
        "dimensions.*": [*review["dimensions"].values()],
    }
    monkeypatch.setattr(secrets, "randbits", lambda bits: 1)  # the same questions every time
    run("interview", stdin="I wrote a booking site in Python, with a unique constraint on rooms.\n" * 6)
    run("doctor")
    run("backup", "school.backup")
    monkeypatch.setenv("STUDYHALL_HOME", "restored")
    run("restore", "school.backup")
    # It tunes the garbage collector, so it gets a process of its own.
    codedocs = ("codedocs", SAMPLES / "project", "-o", "doc", "--json")
    found["codedocs"] = json_lines(studyhall(*codedocs, "--yes"))
    found["codedocs --status"] = json_lines(studyhall(*codedocs, "--status"))
    outputs = {f"studyhall {name} --json": from_samples(lines) for name, lines in found.items()}
    return outputs | {"facts.json": from_samples([json.loads(Path("doc/facts.json").read_bytes())])}


def events(school):
    teach(school, "lists.md", LESSON)
    streams = [
        say(school.student, QUESTION, agent_type="qa"),
        say(school.student, "Prepare me.", agent_type="multi_agent"),
        say(school.student, "???"),
        say(school.add("stranger", enrolled=False), QUESTION, agent_type="qa"),
    ]
    by_type = defaultdict(list)
    for event in (event for stream in streams for event in stream.events):
        by_type[event["type"]].append(event)
    return {f"event {kind}": from_samples(samples) for kind, samples in by_type.items()}


def agent_results(school):
    exam = school.teacher.api("POST", "/courses/py/exams", {"paper": paper()})["id"]
    school.teacher.api("POST", f"/exams/{exam}/open")

    def run(agent, message="", **context):
        task = {"agent_type": agent, "user_message": message, "context": context}
        response = school.student.api("POST", "/agents/run", task)
        assert response["success"], response
        return response["structured"]

    def outermost(structured):
        """For a result whose parts have records of their own."""
        return {name: {} if isinstance(value, dict) else value for name, value in structured.items()}

    weak = (SAMPLES / "sample_resumes/first-draft.md").read_text(encoding="utf-8")
    strong = RESUME.read_text(encoding="utf-8")
    results = {
        "qa": [run("qa", QUESTION)],
        "exam": [run("exam")],
        "resume": [outermost(run("resume", resume_text=weak))],
        "interview": [run("interview")],
        "clarify": [run("clarify")],
        "multi_agent": [outermost(run("multi_agent", resume_text=text)) for text in (weak, strong)],
    }
    return {f"agent {name}": from_samples(samples) for name, samples in results.items()}


def tools(school):
    found = {}
    for server in ("kb", "search"):
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
        headers = {"Accept": "application/json", "Host": "localhost"}
        for tool in school.student.post(f"/mcp/{server}", json=call, headers=headers).json()["result"][
            "tools"
        ]:
            places = from_schema("takes", tool["inputSchema"]) | from_schema("gives", tool["outputSchema"])
            found[f"/mcp/{server} {tool['name']}"] = places
    return found


def metrics(school):
    with school.services.db.write(school.tenant_id) as session:
        school.services.jobs.submit(session, "sample", "sample")
    own = (one for one in vars(counters).values() if isinstance(one, MetricWrapperBase))
    declared = {
        one._name: one._labelnames for one in own
    }  # a metric shows its labels only once it has counted
    return {
        family.name: {
            f"gives {family.type}": dict.fromkeys(
                declared.get(family.name) or family.samples[0].labels, "label"
            )
        }
        for family in text_string_to_metric_families(school.admin.page("/metrics"))
        if family.name.startswith("studyhall_") and not family.name.endswith("_created")
    }
