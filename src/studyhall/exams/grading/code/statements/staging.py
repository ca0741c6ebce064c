"""An answer with a runner for its tests' statements, in each language."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from importlib.resources import files

from studyhall.exams.grading.code.java_text import declarations, in_a_class, package_of
from studyhall.exams.grading.code.layout import own_files
from studyhall.exams.grading.code.programs import case_of, program_from
from studyhall.exams.grading.code.statements.reach import class_of_methods, constants_in, shielded
from studyhall.exams.grading.code.statements.seals import CASE_FILE, Seal
from studyhall.exams.kinds.code import CodeQuestion
from studyhall.exams.papers.program_tests import CodeTest
from studyhall.sandbox import Case, Program

_USUAL = {
    "c": "".join(
        f"#include <{name}.h>\n" for name in ("stdio", "stdlib", "ctype", "string", "stdbool", "math")
    ),
    "cpp": "".join(
        f"#include <{name}>\n"
        for name in ("iostream", "fstream", "string", "cmath", "vector", "algorithm", "stdexcept")
    ),
}
_USING = "using namespace std;\n"
_INCLUDE = re.compile(r"^[ \t]*#[ \t]*include\b[^\n]*", re.M)
_GUARD = re.compile(rb"^[ \t]*#[ \t]*(?:pragma once|ifndef)", re.M)
_EXTERN_INLINE = re.compile(r"\bextern\s+inline\b|\binline\s+extern\b")
_JAVA_IMPORT = re.compile(r"^[ \t]*import [\w. *]+;", re.M)
_ES_MODULE = re.compile(r"""^[ \t]*(?:import\s*[\w{*'"]|export\s)""", re.M)
_EXITS = re.compile(r"(?:\bsys\.exit|(?<![\w.])(?:exit|quit)|\bunittest\.main)\(")
"""Statements that end by exiting cannot be asked to reach their last line."""
# The program may have functions of its own called `exec` or `print`.
_BUILTINS, _SYS = "__import__('builtins')", "__import__('sys')"


@cache
def resource(name: str) -> str:
    return (files("studyhall.exams.grading.code.statements") / name).read_text(encoding="utf-8")


def staged(
    question: CodeQuestion,
    answer: str,
    tests: Mapping[int, CodeTest],
    flags: tuple[str, ...] = (),
    *,
    with_usual_names: bool = True,
) -> Program:
    """`tests` are by the numbers that their cases will ask for."""
    own = own_files(question, answer)
    if question.language == "java":
        own = {name: in_a_class(text) if name.endswith(".java") else text for name, text in own.items()}
    statements = "\n".join(test.call or test.code for test in tests.values())
    program = program_from(question, own, flags, statements or "\n")
    match question.language:
        case "c" | "cpp":
            return _for_c(program, tests, with_usual_names)
        case "java":
            return _for_java(program, own, tests)
        case "javascript":
            return _for_node(program)
    return program


def sealed_case(question: CodeQuestion, test: CodeTest, number: int, case: Case, seal: Seal) -> Case:
    """`case` is the test's, perhaps as an allowance has changed it."""
    start = "" if question.writes else seal.start
    if question.language == "python":
        return _python_case(test, case, start, seal.end)
    if question.language == "javascript":
        waits = not (case.prompts or test.input)
        said = json.dumps([start, seal.end, test.code, bool(test.raises), bool(test.input), waits])
    else:
        said = f"{seal.end} {number} {int(bool(test.raises))}"
    return replace(case, code="", files={**case.files, CASE_FILE: said.encode()})


def idle_case(question: CodeQuestion) -> Case:
    """It runs no test, for a program that is only to be compiled."""
    test = CodeTest(output="")
    return sealed_case(question, test, -1, case_of(question, test), Seal())


def _python_case(test: CodeTest, case: Case, start: str, end: str) -> Case:
    if test.expect is not None:
        return replace(case, call=f"({end!r}, ({(test.call or '').strip()}\n))")
    text = test.call.strip() if test.call else test.code
    run = f"{_BUILTINS}.exec({_BUILTINS}.compile({text!r}, '<test>', 'exec'))"
    say = f"{_SYS}.stderr.write"
    lines = [f"{_SYS}.stdout.write({start!r})", run, f"{say}({end * 2!r})"]
    if test.raises:
        classes = "' '.join(kind.__name__ for kind in error.__class__.__mro__)"
        # A `KeyError` puts its message in quotes.
        said = "error.args[0] if error.args[1:] == () != error.args else error"
        caught = f"{say}({end!r} + {classes} + '\\n%.1000s' % ({said},) + {end!r})"
        lines[1:] = [
            f"try: {run}",
            f"except {_BUILTINS}.BaseException as error: {caught}",
            f"else: {lines[2]}",
        ]
    elif _EXITS.search(text):
        lines[1:] = [f"try: {run}", f"finally: {lines[2]}"]
    return replace(case, call=None if case.call is None else "None", code="\n".join(lines))


def _for_c(program: Program, tests: Mapping[int, CodeTest], with_usual_names: bool) -> Program:
    """The tests follow the answer in its file, where they see its types."""
    is_c = program.language == "c"
    runner = resource("runner.h") + ("" if is_c and not with_usual_names else _USUAL[program.language])
    runner += _USING if with_usual_names and not is_c else ""
    parts = [program.source, "", '#line 1 "studyhall_tests"', "" if is_c else _USING]
    for name, data in program.files.items():
        if name.endswith((".h", ".hpp")) and (not program.source or _GUARD.search(data)):
            parts.append(f'#include "{name}"')
    headers = [data.decode(errors="replace") for name, data in program.files.items() if ".h" in name]
    constants = constants_in("\n".join([program.source, *headers]))
    for number, test in tests.items():
        code = _INCLUDE.sub("", test.code)
        body = f'{{\n#line 1 "studyhall_test_{number}"\n{code}\n;}}'
        if test.exception:
            kind = test.exception[0]
            caught = (
                f'catch (const {kind} &studyhall_error) {{ studyhall_raised("{kind}", studyhall_error); }}'
            )
            body = f"{{ try {body} {caught} STUDYHALL_OTHERS }}"
        parts += [f'#line 1 "studyhall_test_{number}"', *_INCLUDE.findall(test.code)]
        function = f"STUDYHALL_TEST(studyhall_test_{number}) {{ {body} return 0; }}"
        parts.append(shielded(function, code, constants))
    calls = "".join(f"if (studyhall_number == {number}) studyhall_test_{number}();\n" for number in tests)
    parts.append(f'#line 1 "studyhall_tests"\nvoid studyhall_tests(void) {{\n{calls}}}')
    # Standard C makes no code for a plain `inline` function unless it optimises.
    is_inline = is_c and "inline" in program.source and not _EXTERN_INLINE.search(program.source)
    needs_code = is_inline and not any("inline" in text for text in (*headers, program.setup))
    return replace(
        program,
        flags=("-fgnu89-inline", *program.flags) if needs_code else program.flags,
        source="\n".join(parts) if tests else program.source,
        setup=f'#include "studyhall_runner.h"\n{program.setup}',
        files={**program.files, "studyhall_runner.h": runner.encode()},
    )


def _for_java(program: Program, own: Mapping[str, str], tests: Mapping[int, CodeTest]) -> Program:
    """Each test is a file of its own, in the answer's package and with its imports."""
    package = package_of(program.source)
    imports = [f"{' '.join(one.words)};" for one in declarations(program.source) if one.kind == "import"]
    others = {package_of(text) for name, text in own.items() if name.endswith(".java")} - {"", package}
    imports += [f"import {name}.*;" for name in ("java.util", *sorted(others))]
    base, source = class_of_methods(program.source, "\n".join(test.code for test in tests.values()))
    sources = {
        "studyhall/StudyhallRunner.java": resource("StudyhallRunner.java").replace(
            "PACKAGE.", package and f"{package}."
        )
    }
    for number, test in tests.items():
        name, code = f"studyhall_test_{number}", _JAVA_IMPORT.sub("", test.code).rstrip()
        heading = [f"package {package};" * bool(package), *imports, *_JAVA_IMPORT.findall(test.code)]
        heading.append(
            f"class {name}{base and f' extends {base}'} {{ void studyhall_run() throws Throwable {{"
        )
        sources[f"{name}.java"] = f"{' '.join(heading)}\n{code}\n{'' if code.endswith(';') else ';'}}}}}\n"
    encoded = {name: text.encode(errors="replace") for name, text in sources.items()}
    return replace(
        program, source=source, files={**program.files, **encoded}, main_class="studyhall.StudyhallRunner"
    )


def _for_node(program: Program) -> Program:
    is_module = bool(_ES_MODULE.search(program.source)) or (program.name or "").endswith(".mjs")
    source = program.source + "\n;globalThis.studyhall_eval = (code) => eval(code);" * is_module
    sources = {"package.json": b'{"type": "module"}'} if is_module else {}
    sources |= {**program.files, program.name or "": source.encode(errors="replace")}
    facts = json.dumps([program.name, is_module])
    runner = resource("runner.cjs").replace("PROGRAM", facts, 1)
    return replace(program, source=runner, name="studyhall_runner.cjs", files=sources)
