"""How each language is compiled and started, and which of the host's folders that takes."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from studyhall.core.errors import Unavailable
from studyhall.sandbox.java_source import read_java
from studyhall.sandbox.probe import probe_assembly
from studyhall.sandbox.runs import Program, ProgramLanguage

NAMES: dict[ProgramLanguage, str] = {
    "python": "Python",
    "c": "C",
    "cpp": "C++",
    "java": "Java",
    "javascript": "JavaScript",
}
COMPILERS: dict[ProgramLanguage, str] = {"c": "gcc", "cpp": "g++", "java": "javac", "javascript": "node"}
TRIAL_SOURCES: dict[ProgramLanguage, str] = {
    "python": "print('ok')\n",
    "c": '#include <stdio.h>\nint main(void) { puts("ok"); return 0; }\n',
    "cpp": '#include <cstdio>\nint main() { std::puts("ok"); return 0; }\n',
    "java": 'public class Main { public static void main(String[] a) { System.out.println("ok"); } }\n',
    "javascript": 'console.log("ok");\n',
}

JVM_OVERHEAD_MEGABYTES = 128
JVM_LARGEST_STACK_MEGABYTES = 1024
JVM_OPTIONS = (
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-XX:TieredStopAtLevel=1",
    "-XX:ActiveProcessorCount=1",
)


@dataclass(frozen=True)
class Build:
    files: dict[str, str]
    compile: list[str]
    run: list[str]


def find_compiler(language: ProgramLanguage) -> Path:
    found = shutil.which(COMPILERS[language])
    if found is None:
        raise Unavailable("sandbox.no_compiler", language=NAMES[language], compiler=COMPILERS[language])
    return Path(found).resolve()


def folders_of(program: Path) -> list[Path]:
    """The parts of a program's installation that it needs. Never all of /usr, where applications live too."""
    prefix = program.parent.parent
    parts = ["bin", "lib", "lib64", "libexec", "include", "conf"]
    folders = [prefix / part for part in parts]
    if program.name == "javac":  # Debian and Fedora keep the JDK's settings in /etc, behind links
        folders += Path("/etc").glob("java*")
    return folders


def plan_build(program: Program, compiler: Path, megabytes: int) -> Build:
    if program.language == "java":
        return _java_build(program, compiler, megabytes)
    if program.language == "javascript":
        return _node_build(program, compiler, megabytes)
    usual, defaults = ("main.c", []) if program.language == "c" else ("main.cpp", ["-O2"])
    name = program.name or usual
    others = _sources(program, (".c",) if program.language == "c" else (".cpp", ".cc", ".cxx"))
    files = {name: program.source.rstrip("\n") + "\n"}
    command = [str(compiler), "-pipe", "-fdiagnostics-color=never", "-fmax-errors=5", *defaults]
    if "-Werror" not in program.flags:  # it tells of a `long` that is read as an `int`
        command.append("-Wformat")
    if program.setup.strip():  # in a file of its own, so that messages give the student's line numbers
        files["setup.h"] = program.setup + "\n"
        command += ["-include", "setup.h"]
    if program.probe:
        files["probe.s"] = probe_assembly(compiler)
        command.append("probe.s")
    return Build(files, [*command, name, *others, "-o", "main", *program.flags, "-lm"], ["./main"])


def _sources(program: Program, suffixes: tuple[str, ...]) -> list[str]:
    return [name for name in program.files if name.endswith(suffixes) and name != program.name]


def _node_build(program: Program, node: Path, megabytes: int) -> Build:
    name = program.name or "main.js"
    files, before = {name: program.source}, []
    if program.setup.strip():
        files["setup.js"], before = program.setup, ["--require", "./setup.js"]
    return Build(
        files, [str(node), "--check", name], [str(node), f"--max-old-space-size={megabytes}", *before, name]
    )


def _java_build(program: Program, javac: Path, megabytes: int) -> Build:
    student, setup = read_java(program.source), read_java(program.setup)
    files = {program.name or f"{student.public_class or 'Answer'}.java": program.source}
    if program.setup.strip():
        files[f"setup/{setup.public_class or 'Setup'}.java"] = program.setup
    for_javac = [f"-J{option}" for option in (*JVM_OPTIONS, "-Xmx512m")]
    class_path = ("-cp", ":".join([".", *map(str, program.libraries)]))
    options = [*for_javac, "-encoding", "UTF-8", "-proc:none", "-d", ".", *class_path, *program.flags]
    return Build(
        files,
        [str(javac), *options, *files, *_sources(program, (".java",))],
        [
            str(javac.with_name("java")),
            *JVM_OPTIONS,
            f"-Xmx{megabytes}m",
            f"-Xss{min(megabytes, JVM_LARGEST_STACK_MEGABYTES)}m",  # for `main`; the next is for the rest
            "-XX:ThreadStackSize=16384",
            *(f"-D{stream}.encoding=UTF-8" for stream in ("file", "stdout", "stderr")),
            *class_path,
            program.main_class or setup.main_class or student.main_class or "Main",
        ],
    )
