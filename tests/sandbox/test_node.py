import pytest

from studyhall.core.errors import Unavailable
from studyhall.sandbox import Case, Limits, Program, Sandbox
from tests.support.programs import require

INTERFACE = "createInterface({ input: process.stdin, output: process.stdout })"


@pytest.fixture(autouse=True)
def node():
    return require("node")


def run_once(sandbox, source, case=None, limits=None, **program):
    execution = sandbox.run(Program("javascript", source, **program), [case or Case()], limits)
    assert execution.compile_error is None
    return execution.runs[0]


@pytest.mark.parametrize(
    "source",
    [
        "console.log(require('fs').readFileSync(0, 'utf8').split('\\n').join(''))",
        "import fs from 'fs'\nconsole.log(fs.readFileSync('/dev/stdin', 'utf8').replace('\\n', ''))",
        "let all = ''\nrequire('readline').createInterface({ input: process.stdin })"
        ".on('line', (line) => { all += line }).on('close', () => console.log(all))",
        f"const rl = require('readline').{INTERFACE}\n"
        "rl.question('a? ', (a) => rl.question('b? ', (b) => { console.log(a + b); rl.close() }))",
        f"import {{ createInterface }} from 'node:readline/promises'\nconst rl = {INTERFACE}\n"
        "const a = await rl.question('a? ')\nawait new Promise((go) => setTimeout(go, 20))\n"
        "console.log(a + await rl.question('b? '))",
        "let question = ''\nprocess.stdin.on('data', (part) => { question += part })"
        ".on('end', () => console.log(question.replaceAll('\\n', '')))",
        "alert(prompt('a?') + prompt('b?') + (prompt() ?? ''))",
    ],
)
def test_each_way_of_reading_gets_every_line(native, source):
    run = run_once(native, source, Case("你\n好", prompts=False))
    assert (run.ending, run.stdout) == ("finished", "你好\n"), run.stderr


def test_long_output_is_whole_and_plain_after_exit(native):
    run = run_once(native, "console.log('好'.repeat(2e5)); console.log([1], process.env); process.exit(0)")
    assert run.stdout == "好" * 200_000 + "\n[ 1 ] {}\n"


@pytest.mark.parametrize(
    ("source", "other"),
    [
        ("const { half } = require('./lib/half')", "exports.half = (n) => n / 2"),
        ("import { half } from './lib/half.js'", "export const half = (n) => n / 2"),
    ],
)
def test_a_program_sees_its_other_files_and_the_setup(native, source, other):
    setup = "const os = require('os')\nclass Box { size = 8 }"
    source += "\nconst os = process.argv[2]\nconsole.log(half(new Box().size), os)\nnull.x"
    files = {"lib/half.js": other.encode(), "draft.js": b"(("}
    run = run_once(native, source, Case(arguments=("given",)), setup=setup, files=files)
    assert (run.ending, run.stdout) == ("crashed", "4 given\n"), run.stderr
    assert run.stderr.startswith("main.js:4\n") and "node:" not in run.stderr


@pytest.mark.parametrize(
    ("source", "place"),
    [
        ("let a = 1\nlet b = (2;", "main.js:2"),
        ("import fs from 'fs'\n\nlet b = (2;", "main.js:3"),
        ("require('./other')", "other.js:1"),
    ],
)
def test_a_syntax_error_is_a_compile_error_with_its_line(native, source, place):
    error = native.run(Program("javascript", source, files={"other.js": b"if ("}), [Case()]).compile_error
    assert error.startswith(f"{place}\n") and "SyntaxError" in error


def test_limits_get_their_verdicts(native):
    source = """
const fault = prompt(), rows = [], depth = (n) => (n ? 1 + depth(n - 1) : 0)
while (fault == 'heap') rows.push(new Array(1e5).fill(0.5))
while (fault == 'buffers') rows.push(Buffer.alloc(1e7, 1))
while (fault == 'output') console.log('again and again'.repeat(99))
depth(fault == 'endless' ? -1 : 2e5)
require('fs').promises.readFile('main.js').then(() => console.log('fine'))"""
    cases = [*map(Case, ["heap", "buffers", "output", "endless", "none"])]
    runs = native.run(Program("javascript", source), cases, Limits(megabytes=32)).runs
    assert [run.ending for run in runs] == [*["memory_limit"] * 2, "output_limit", "crashed", "finished"]
    assert "Maximum call stack" in runs[3].stderr and runs[4].stdout == "fine\n"


def test_node_is_found_behind_a_version_managers_script(node, tmp_path, monkeypatch):
    (tmp_path / "node").write_text(f'#!/bin/sh\nexec {node} "$@"')
    (tmp_path / "node").chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    assert run_once(Sandbox(), "console.log(1)").stdout == "1\n"


def test_without_node_the_answer_is_not_judged(native, tmp_path, monkeypatch):
    native.engine()
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Unavailable, match="install node"):
        run_once(native, "console.log(1)")
