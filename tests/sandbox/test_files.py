from dataclasses import replace

import pytest

from studyhall.core.errors import Unavailable
from studyhall.sandbox import Case, Limits, Program
from tests.support.programs import require


def encoded(files):
    return {name: text.encode() for name, text in files.items()}


def test_python_imports_its_other_files_before_the_standard_ones(sandbox):
    files = {
        "app/random.py": "WHOSE = 'own'",
        "app/ctypes.py": "WHOSE = 'own'",
        "shapes/__init__.py": "from .square import area",
        "shapes/square.py": "def area(side):\n    return side * side / (side - 1)",
    }
    source = "import ctypes, random, shapes\nprint(random.WHOSE, ctypes.WHOSE, shapes.area(int(input())))"
    program = Program("python", source, name="app/start.py", files=encoded(files))
    right, failing = sandbox.run(program, [Case("2"), Case("1")]).runs
    assert right.stdout == "own own 4.0\n", right.stderr
    assert '"app/start.py", line 2' in failing.stderr and '"shapes/square.py", line 2' in failing.stderr


def test_a_case_has_its_own_files_and_arguments_and_leaves_a_file(sandbox):
    source = """
import os, sys
print(sorted(os.listdir()), open('data.txt').read())
if sys.argv[1:]:
    out = open('out.txt', 'w')
    out.write(sys.argv[1] * int(sys.argv[2]))
"""
    program = Program("python", source, files={"data.txt": b"the program's"})
    cases = [
        Case(arguments=("好", "2"), files={"data.txt": b"its", "in/1": b""}, collects="out.txt"),
        Case(collects="out.txt"),
        Case(arguments=("x", "2000"), collects="out.txt"),
    ]
    first, second, third = sandbox.run(program, cases, Limits(output_bytes=1000)).runs
    assert (first.stdout, first.collected) == ("['data.txt', 'in', 'main.py'] its\n", "好好")
    assert (second.stdout, second.collected) == ("['data.txt', 'main.py'] the program's\n", None)
    assert third.ending == "output_limit"


def test_a_link_is_not_collected(native):
    program = Program("python", "import os\nos.symlink('main.py', 'out')")
    assert native.run(program, [Case(collects="out")]).runs[0].collected is None


@pytest.mark.parametrize("name", ["main.py/a", "data", "../up", "/root", "-o", "a//b", "长" * 90])
def test_a_name_that_cannot_be_written_is_a_compile_error(sandbox, name):
    execution = sandbox.run(Program("python", "", files={name: b""}), [Case(files={"data/1": b""})])
    assert ": error: a file" in execution.compile_error


def test_long_test_data_counts_neither_as_memory_nor_as_files_written(sandbox):
    size = 40 << 20
    source = """
import shutil, sys
shutil.copyfileobj(sys.stdin.buffer, sys.stdout.buffer)
with open('given', 'rb') as given, open('out', 'wb') as out:
    shutil.copyfileobj(given, out)
"""
    case = Case("a" * size, files={"given": b"b" * size}, collects="out")
    [run] = sandbox.run(Program("python", source), [case], Limits(10, 32, size)).runs
    assert run.ending == "finished", run.stderr
    assert len(run.stdout) == len(run.collected) == size


@pytest.mark.parametrize(("language", "compiler"), [("c", "gcc"), ("cpp", "g++")])
def test_c_in_folders_with_files_named_like_ours(native, language, compiler):
    require(compiler)
    files = {
        "include/twice.h": "int twice(int);",
        f"main/twice.{language}": '#include "twice.h"\nint twice(int n) { return 2 * n; }',
        "setup.h": "#define OWN 20",
    }
    source = '#include "twice.h"\n#include "setup.h"\nint main() { printf("%d", twice(OWN + GIVEN)); }'
    setup = "#include <stdio.h>\n#define GIVEN 1"
    program = Program(language, source, setup, name=f"src/app.{language}", files=encoded(files))
    execution = native.run(program, [Case(files={"_main": b""})])
    assert [run.stdout for run in execution.runs] == ["42"], execution.compile_error


def test_java_in_packages_starts_the_class_that_has_main(native):
    require("javac")
    start = """package app;
public class Start { public static void main(String[] a) { System.out.print(model.Pet.say(a[0])); } }"""
    pet = 'package model;\npublic class Pet { public static String say(String s) { return s + "!"; } }'
    files = encoded({"src/app/Start.java": start, "setup": ""})
    program = Program("java", pet, "class Given {}", name="Pet.java", files=files)
    execution = native.run(program, [Case(arguments=("喵",))])
    assert [run.stdout for run in execution.runs] == ["喵!"], execution.compile_error


def test_a_reusable_program_is_compiled_once_and_its_runs_leave_no_trace(native):
    require("gcc")
    source = '#include <stdio.h>\nint main(void) { return rename("main", "moved"); }'
    program = Program("c", source, flags=("-Wl,--build-id=uuid",), reusable=True)  # no two builds are alike

    def binary(program):
        [run] = native.run(program, [Case(collects="moved")]).runs
        assert run.ending == "finished"
        return run.collected

    assert binary(program) == binary(program) != binary(replace(program, reusable=False))
    assert binary(replace(program, files={"data": b""})) != binary(program)
    broken = replace(program, source="int main(")
    assert "error" in native.run(broken, [Case()]).compile_error
    assert "error" in native.run(broken, [Case()]).compile_error


def test_a_library_below_a_closed_folder_is_shown_read_only_and_alone(native, tmp_path):
    library = tmp_path / "closed" / "deep" / "library"
    library.mkdir(parents=True)
    (library / "given.py").write_text("VALUE = 7")
    (library.parent / "secret").touch()
    (tmp_path / "closed").chmod(0o700)
    source = f"""
import given, os
print(given.VALUE, os.listdir({str(library.parent)!r}), os.access(given.__file__, os.W_OK))"""
    [run] = native.run(Program("python", source, libraries=(library,)), [Case()]).runs
    assert run.stdout == "7 ['library'] False\n", run.stderr
    with pytest.raises(Unavailable, match="cannot read"):
        native.run(Program("python", source, libraries=(tmp_path / "absent",)), [Case()])
