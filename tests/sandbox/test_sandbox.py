import os
import socket
import sys

import pytest

from studyhall.core.errors import Unavailable
from studyhall.sandbox import Case, Limits, Program, Sandbox, SandboxSettings, channel
from tests.support.programs import require

QUICK = Limits(seconds=0.3, megabytes=64)


def run_once(sandbox, source, stdin="", language="python", limits=None, **program):
    execution = sandbox.run(Program(language, source, **program), [Case(stdin)], limits)
    assert execution.compile_error is None
    return execution.runs[0]


@pytest.mark.parametrize(
    "source",
    [
        "print(input())",
        "import sys\nsys.stdout.buffer.write(sys.stdin.buffer.read())",
        "print(open(0).read(), end='')",
        "print(input())\nexit()\nprint('more')",
        "def main():\n    print(input())\nif __name__ == '__main__':\n    main()",
        "import atexit\natexit.register(print, input())",
        "out = open(1, 'w')\nout.write(input() + '\\n')",
        "import sys, io\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer, 'utf-8')\nprint(input())",
        "with open('a', 'wb') as f:\n    f.write(input().encode())\nprint(open('a', 'rb').read().decode())",
    ],
)
def test_python_behaves_as_on_the_students_computer(sandbox, source):
    run = run_once(sandbox, source, "你好\n")
    assert (run.ending, run.stdout) == ("finished", "你好\n"), run.stderr


def test_a_call_gives_its_value_apart_from_what_was_printed(sandbox):
    source = "def count(s):\n print('debug')\n return Counter(s)\nif __name__ == '__main__':\n input()"
    program = Program("python", source, setup="from collections import Counter")
    [run] = sandbox.run(program, [Case(call="count('aa')")]).runs
    assert (run.stdout, run.values) == ("debug\n", ("Counter({'a': 2})", "{'a': 2}"))


def test_a_traceback_gives_the_students_own_line(sandbox):
    run = run_once(sandbox, "x = 0\nprint(1 / x)", setup="a = 1\nb = 2\nc = 3")
    assert run.ending == "crashed"
    assert '"main.py", line 2' in run.stderr and "ZeroDivisionError" in run.stderr
    assert "<string>" not in run.stderr


def test_a_syntax_error_is_a_compile_error(sandbox):
    execution = sandbox.run(Program("python", "print(1"), [Case(), Case()])
    assert "SyntaxError" in execution.compile_error and not execution.runs


@pytest.mark.parametrize(
    ("fault", "ending"),
    [
        ("while True: pass", "time_limit"),
        ("while True: print('again and again')", "output_limit"),
        ("rows = [bytearray(b'x') * 2**20 for _ in range(400)]", "memory_limit"),
        ("rows = [0] * 10**8", "memory_limit"),
        ("f = lambda n: f(n + 1); f(0)", "crashed"),
        ("raise SystemExit(3)", "crashed"),
    ],
)
def test_a_faulty_case_gets_a_verdict_and_the_next_still_runs(sandbox, fault, ending):
    program = Program("python", f"if input() == 'odd':\n    {fault}\nprint('fine')")
    limits = QUICK if ending == "time_limit" else Limits(megabytes=64)
    first, second = sandbox.run(program, [Case("odd\n"), Case("even\n")], limits).runs
    assert first.ending == ending
    assert len(first.stdout) <= limits.output_bytes
    assert (second.ending, second.stdout) == ("finished", "fine\n")


def test_each_case_starts_afresh(sandbox):
    source = """
import math, os
print(os.path.exists('left'), hasattr(math, 'left'))
open('left', 'w').close()
math.left = 1
"""
    assert [run.stdout for run in sandbox.run(Program("python", source), [Case()] * 2).runs] == [
        "False False\n"
    ] * 2


def test_the_hosts_files_and_environment_are_absent(sandbox, tmp_path, monkeypatch):
    monkeypatch.setenv("SAMPLE_VARIABLE", "1")
    key = tmp_path / "key.txt"
    key.write_text("42")
    run = run_once(sandbox, f"import os\nprint(os.path.exists({str(key)!r}), dict(os.environ))")
    assert run.stdout == "False {}\n"


def test_there_is_no_network(sandbox):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        run = run_once(sandbox, f"import socket\nsocket.create_connection({listener.getsockname()}, 1)")
        assert run.ending == "crashed"
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.parametrize("slots", [1, 2, 3, 8])
def test_the_cases_after_an_endless_loop_all_run_and_keep_their_order(slots):
    require("bwrap")
    sandbox = Sandbox(SandboxSettings(sandbox="bubblewrap", sandbox_slots=slots))
    program = Program("python", "word = input()\nwhile word == '-': id(word)\nprint(word, end='')")
    runs = sandbox.run(program, [*map(Case, "a-bc-de")], QUICK).runs
    assert "".join("-" if run.ending == "time_limit" else run.stdout for run in runs) == "a-bc-de"


def test_sleeping_counts_as_time(native):
    assert run_once(native, "import time\ntime.sleep(20)", limits=QUICK).ending == "time_limit"


def test_processes_are_limited_and_none_outlives_its_case(native):
    source = """
import os, time
print(sum(name.isdigit() for name in os.listdir('/proc')), flush=True)
for started in range(100):
    if os.fork() == 0:
        time.sleep(5)
        os._exit(0)
"""
    runs = native.run(Program("python", source), [Case()] * 2, Limits(megabytes=1024)).runs
    assert [run.stdout for run in runs] == ["2\n", "2\n"]
    assert "BlockingIOError" in runs[0].stderr


def test_memory_is_counted_over_all_processes(native):
    source = "import os, time\nos.fork()\nos.fork()\nrows = b'x' * (30 << 20)\ntime.sleep(5)"
    assert run_once(native, source, limits=Limits(megabytes=64)).ending == "memory_limit"


def test_files_written_count_as_output(native):
    source = "import time\nfor n in range(48):\n    open(str(n), 'wb').write(bytes(2**20))\ntime.sleep(5)"
    assert run_once(native, source).ending == "output_limit"


def test_a_folder_left_in_a_mess_does_not_fail_the_next_case(native):
    source = "import os\nprint(os.listdir())\nfor _ in range(1200):\n    os.mkdir('d')\n    os.chdir('d')"
    runs = native.run(Program("python", source), [Case()] * 2).runs
    assert [run.stdout for run in runs] == ["['main.py']\n"] * 2


def test_threads_are_waited_for(native):
    source = "import threading\nthreading.Timer(0.05, print, ['late']).start()"
    assert run_once(native, source).stdout == "late\n"


def test_a_program_cannot_open_the_supervisors_pipes(native):
    assert "PermissionError" in run_once(native, "open('/proc/1/fd/1', 'w')").stderr


def test_input_is_a_file_with_any_line_ends(native):
    source = "import sys\nprint([input()], sys.stdin.read(), sys.stdin.seek(0), input())"
    assert run_once(native, source, "a\r\nb").stdout == "['a'] b 0 a\n"


def test_a_guest_that_has_gone_silent_is_given_up(monkeypatch):
    monkeypatch.setattr(channel, "BASE_PATIENCE", 0)
    silent = channel.Channel([sys.executable, "-c", "import time; time.sleep(600)"], process_group=0)
    with pytest.raises(channel.GuestLost), silent:
        silent.ask({"seconds": 0, "output_bytes": 0})


def test_a_program_never_runs_as_root(native):
    assert int(run_once(native, "import os\nprint(os.getuid())").stdout) == (os.geteuid() or 65534)


def test_c_links_the_maths_library_and_takes_setup_code(native):
    require("gcc")
    source = 'int main(void) { double x; scanf("%lf", &x); printf("%.1f\\n", sqrt(x)); }'
    run = run_once(native, source, "6.25", "c", setup="#include <stdio.h>\n#include <math.h>")
    assert run.stdout == "2.5\n"


def test_c_faults_get_verdicts(native):
    require("gcc")
    source = """
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(void) {
    int *nothing = 0, fault = getchar();
    if (fault == 'c') return *nothing;
    while (fault == 't') {}
    while (fault == 'o') puts("again and again");
    for (int n = 0; fault == 'm' && n < 400; n++) memset(malloc(1 << 20), 1, 1 << 20);
}"""
    runs = native.run(Program("c", source), [*map(Case, "ctom-")], Limits(seconds=0.7, megabytes=32)).runs
    assert [run.ending for run in runs] == [
        "crashed",
        "time_limit",
        "output_limit",
        "memory_limit",
        "finished",
    ]


def test_flags_reach_the_compiler_and_a_wrong_one_is_not_the_students_fault(native):
    require("gcc")
    source = "int main(void) { int unused; return 0; }"
    strict = native.run(Program("c", source, flags=("-Wall", "-Werror")), [Case()])
    assert "main.c:1" in strict.compile_error and "unused" in strict.compile_error
    with pytest.raises(Unavailable, match="compiler flags -Wal "):
        native.run(Program("c", source, flags=("-Wal",)), [Case()])


def test_cpp(native):
    require("g++")
    source = "#include <iostream>\nint main() { int a, b; std::cin >> a >> b; std::cout << a + b; }"
    assert run_once(native, source, "1 2", "cpp").stdout == "3"


def test_java_under_any_class_name(native):
    require("javac")
    source = """
package school.homework;
import java.util.*;
// public class Old { public static void main
class Helper { static String greet(String name) { return "你好，" + name; } }
public class Greeter {
    public static void main(String[] args) {
        String name = new Scanner(System.in).nextLine();
        List<byte[]> rows = new ArrayList<>();
        while (name.isEmpty() && rows.size() < 400) rows.add(new byte[1 << 20]);
        System.out.println(Helper.greet(name));
    }
}"""
    greeted, hog = native.run(
        Program("java", source), [Case("小满\n"), Case("\n")], Limits(megabytes=64)
    ).runs
    assert greeted.stdout == "你好，小满\n", greeted.stderr
    assert hog.ending == "memory_limit"


def test_without_a_sandbox_nothing_runs_and_the_check_says_how_to_get_one(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    sandbox = Sandbox(SandboxSettings(sandbox="bubblewrap"))
    with pytest.raises(Unavailable):
        sandbox.run(Program("python", f"open({str(tmp_path / 'ran')!r}, 'w')"), [Case()])
    assert not (tmp_path / "ran").exists()
    check = sandbox.check()
    assert check.state == "limited" and "apt install bubblewrap" in check.detail.render("en")


def test_the_check_names_a_language_without_a_compiler(tmp_path, monkeypatch):
    (tmp_path / "bwrap").symlink_to(require("bwrap"))
    monkeypatch.setenv("PATH", str(tmp_path))
    said = Sandbox().check().detail.render("en")
    assert "cannot run C, C++, Java, JavaScript" in said and "default-jdk-headless nodejs" in said
