"""How each language is compiled and started, and which of the host's folders that takes."""

import re
import shutil
from collections.abc import Collection
from pathlib import Path

from studyhall.core.errors import Unavailable
from studyhall.sandbox.c_builtins import no_builtins
from studyhall.sandbox.java_source import read_java
from studyhall.sandbox.node import node_build, node_paths, real_node
from studyhall.sandbox.probe import probe_assembly
from studyhall.sandbox.runs import MEGABYTE, Build, Program, ProgramLanguage
from studyhall.sandbox.work_files import folders_in, free_name

NAMES: dict[ProgramLanguage, str] = {
    "python": "Python",
    "c": "C",
    "cpp": "C++",
    "java": "Java",
    "javascript": "JavaScript",
}
COMPILERS: dict[ProgramLanguage, str] = {"c": "gcc", "cpp": "g++", "java": "javac", "javascript": "node"}
PACKAGES: dict[ProgramLanguage, str] = {
    "c": "gcc",
    "cpp": "g++",
    "java": "default-jdk-headless",
    "javascript": "nodejs",
}
TRIAL_SOURCES: dict[ProgramLanguage, str] = {
    "python": "print('ok')\n",
    "c": '#include <stdio.h>\nint main(void) { puts("ok"); return 0; }\n',
    "cpp": '#include <cstdio>\nint main() { std::puts("ok"); return 0; }\n',
    "java": 'public class Main { public static void main(String[] a) { System.out.println("ok"); } }\n',
    "javascript": 'console.log("ok");\n',
}

USUAL_NAMES = {"python": "main.py", "c": "main.c", "cpp": "main.cpp", "javascript": "main.js"}
C_SOURCES = (".c", ".cpp", ".cc", ".cxx")
HEADERS = (".h", ".hh", ".hpp", ".hxx")
OVERHEAD_MEGABYTES = {"java": 128, "javascript": 128}
LOCALE = {"LC_ALL": "C.UTF-8"}
"""Java reads file names, and so class names, by it."""
JVM_LARGEST_STACK_MEGABYTES = 1024
JVM_OPTIONS = (
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-XX:TieredStopAtLevel=1",
    "-XX:ActiveProcessorCount=1",
)


def find_compiler(language: ProgramLanguage) -> Path:
    found = shutil.which(COMPILERS[language])
    if found is None:
        raise Unavailable("sandbox.no_compiler", language=NAMES[language], compiler=COMPILERS[language])
    return real_node(Path(found)) if language == "javascript" else Path(found).resolve()


def folders_of(program: Path) -> list[Path]:
    """The parts of a program's installation that it needs. Never all of /usr, where applications live too."""
    prefix = program.parent.parent
    parts = ["bin", "lib", "lib64", "libexec", "include", "conf"]
    folders = [prefix / part for part in parts]
    if program.name == "javac":  # Debian and Fedora keep the JDK's settings in /etc, behind links
        folders += Path("/etc").glob("java*")
    return folders


def toolchain_paths(language: ProgramLanguage, compiler: Path) -> list[Path]:
    return node_paths(compiler) if language == "javascript" else folders_of(compiler)


def main_file(program: Program) -> str:
    if program.name:
        return program.name
    if program.language == "java":
        return f"{read_java(program.source).public_class or 'Answer'}.java"
    return USUAL_NAMES[program.language]


def plan_build(program: Program, compiler: Path, megabytes: int, case_paths: Collection[str]) -> Build:
    taken = {main_file(program), *program.files, *case_paths}
    if program.language == "java":
        return _java_build(program, compiler, megabytes, taken)
    if program.language == "javascript":
        return node_build(program, main_file(program), compiler, megabytes, taken)
    return _c_build(program, compiler, megabytes, taken)


def _c_build(program: Program, compiler: Path, megabytes: int, taken: Collection[str]) -> Build:
    name, binary = main_file(program), free_name("main", taken)
    is_c = program.language == "c"
    others = _sources(program, (".c",) if is_c else (".cpp", ".cc", ".cxx"))
    texts = b"\n".join([program.source.encode(errors="replace"), *program.files.values()])
    included = set(re.findall(rb'(?m)^[ \t]*#[ \t]*include[ \t]*"(?:[^"\n]*/)?([^"/\n]+)"', texts))
    others = [path for path in others if Path(path).name.encode() not in included]
    if not is_c:  # g++ would take them for C++
        others += [part for path in _sources(program, (".c",)) for part in ("-xc", path, "-xnone")]
    files = {name: program.source.rstrip("\n") + "\n"}
    command = [
        str(compiler),
        "-pipe",
        "-fdiagnostics-color=never",
        "-fmax-errors=5",
        *([] if is_c else ["-O2"]),
    ]
    parts = (program.files[one].decode(errors="replace") for one in _sources(program, C_SOURCES + HEADERS))
    command += no_builtins([program.source, program.setup, *parts])
    if others and not is_c:  # glibc's headers have an `atoi` of their own, which would hide another file's
        command.append("-D__NO_INLINE__")
    if "-Werror" not in program.flags:  # it tells of a `long` that is read as an `int`
        command.append("-Wformat")
    if headers := _sources(program, HEADERS):  # as an IDE finds them, though never in place of the system's
        for folder in [".", *sorted(folders_in(headers))]:
            command += ["-iquote", folder, "-idirafter", folder]
    if program.setup.strip():  # in a file of its own, so that messages give the student's line numbers
        setup = free_name("setup.h", taken)
        files[setup] = program.setup + "\n"
        command += ["-include", setup]
    if program.probe:
        probe = free_name("probe.s", taken)
        files[probe] = probe_assembly(compiler)
        command.append(probe)
    command += [name, *others, "-o", binary, *program.flags, "-lm"]
    return Build(files, command, [f"./{binary}"], binary, stack_bytes=megabytes * MEGABYTE)


def _sources(program: Program, suffixes: tuple[str, ...]) -> list[str]:
    name = main_file(program)
    return [path for path in program.files if path.endswith(suffixes) and path != name]


def _java_build(program: Program, javac: Path, megabytes: int, taken: Collection[str]) -> Build:
    student, setup = read_java(program.source), read_java(program.setup)
    files, others = {main_file(program): program.source}, _sources(program, (".java",))
    elsewhere = (read_java(program.files[path].decode(errors="replace")).main_class for path in others)
    main_class = (
        program.main_class or setup.main_class or student.main_class or next(filter(None, elsewhere), "Main")
    )
    if program.setup.strip():
        files[f"{free_name('setup', taken)}/{setup.public_class or 'Setup'}.java"] = program.setup
    for_javac = [f"-J{option}" for option in (*JVM_OPTIONS, "-Xmx512m")]
    class_path = ("-cp", ":".join([".", *map(str, program.libraries), *_sources(program, (".jar",))]))
    options = [*for_javac, "-encoding", "UTF-8", "-proc:none", "-d", ".", *class_path, *program.flags]
    return Build(
        files,
        [str(javac), *options, *files, *others],
        [
            str(javac.with_name("java")),
            *JVM_OPTIONS,
            f"-Xmx{megabytes}m",
            f"-Xss{min(megabytes, JVM_LARGEST_STACK_MEGABYTES)}m",  # for `main`; the next is for the rest
            "-XX:ThreadStackSize=16384",
            *(f"-D{stream}.encoding=UTF-8" for stream in ("file", "stdout", "stderr")),
            *class_path,
            main_class,
        ],
        environment=LOCALE,
    )
