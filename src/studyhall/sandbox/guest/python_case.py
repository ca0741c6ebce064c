"""Runs one case of a Python program, much as `python main.py` would, in a process that is then discarded."""

import atexit
import builtins
import os
import site
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import Any

SETUP_NAME = "setup.py"
ALWAYS_LOADED = {"__main__", "abc", "codecs", "encodings", "io", "os", "site", *sys.builtin_module_names}

site.setquit()


def run_python(
    request: "dict[str, Any]", on_compiled: "Callable[[CodeType], None] | None" = None
) -> "tuple[int, str]":
    """The exit status, and a report: `value` and its forms, a NUL before each, or the name of an ending."""
    call, name = request["call"], request["name"]
    try:
        code = compile(request["source"], name, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        _print_failure(error)
        return 1, "not_compiled"
    if on_compiled:
        on_compiled(code)

    # A program whose functions are called is imported, so that its `__main__` block asks for no input.
    folder, _, file = name.rpartition("/")
    module = type(sys)("__main__" if call is None else file.removesuffix(".py"))
    module.__file__, module.__package__ = name, folder.replace("/", ".") or None
    _set_path(folder, request)
    sys.modules[module.__name__] = module
    sys.argv = [name, *request["arguments"]]
    if not request["prompts"]:
        ask = builtins.input
        builtins.input = lambda prompt="", /: ask()
    names = vars(module)
    report = ["value"]

    def program() -> None:
        if request["setup"]:
            exec(compile(request["setup"], SETUP_NAME, "exec", dont_inherit=True), names)
        exec(code, names)

    def test() -> None:
        if request["code"]:
            exec(compile(request["code"], "<test>", "exec", dont_inherit=True), names)
        if call is not None:
            value = eval(compile(call.strip(), "<test>", "eval", dont_inherit=True), names)
            report.extend(dict.fromkeys([repr(value), repr(_plain(value))]))

    try:
        status = _status_of(program, tell=True)
        # Its functions may be right though its own lines, such as a trial of them, went wrong.
        if call is not None or request["code"]:
            tested = _status_of(test, tell=not status)
            status = status or tested
    except MemoryError:
        return 1, "memory_limit"
    _finish(names)
    return status, "\0".join(report)


def _set_path(folder: str, request: "dict[str, Any]") -> None:
    """The program's modules come first, and before those that the sandbox had imported for itself."""
    work = os.getcwd()  # noqa: PTH109
    own = [f"{work}/{folder}", work] if folder else [work]
    allowed = [path for path in sys.path if path == request.get("allowed_libraries")]
    standard = [path for path in sys.path if path and path not in allowed]
    sys.path[:] = [*own, *standard, *request["libraries"], *allowed]
    if shadowed := set(request["modules"]) - ALWAYS_LOADED:
        for name in [name for name in sys.modules if name.partition(".")[0] in shadowed]:
            del sys.modules[name]


def _status_of(step: "Callable[[], None]", *, tell: bool) -> int:
    try:
        step()
    except SystemExit as stop:
        if isinstance(stop.code, int):
            return stop.code & 0xFF
        if stop.code is not None:
            print(stop.code, file=sys.stderr)
            return 1
    except MemoryError:
        raise
    except BaseException as error:
        if tell:
            _print_failure(error)
        return 1
    return 0


def _plain(value: object) -> object:
    """A `Counter` or a named tuple equals the plain dict or tuple, though it prints differently."""
    if isinstance(value, dict):
        return {_plain(key): _plain(item) for key, item in value.items()}
    for kind in (list, tuple, set):
        if isinstance(value, kind):
            return kind(map(_plain, value))
    return value


def _print_failure(error: BaseException) -> None:
    """The interpreter's own report, which needs no imports, from the program's first frame on."""
    sys.tracebacklimit = 20
    trace = error.__traceback__
    while trace and trace.tb_frame.f_globals is globals():
        trace = trace.tb_next
    sys.__excepthook__(type(error), error.with_traceback(trace), trace)


def _finish(names: "dict[str, object]") -> None:
    """What a program can notice of the interpreter's shutdown, at a fraction of its cost."""
    if hasattr(sys.modules.get("threading"), "_shutdown"):
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.__stdout__, sys.stderr):
        if stream is not None and not getattr(stream, "closed", False) and hasattr(stream, "flush"):
            stream.flush()
    for name, value in list(names.items()):
        if hasattr(type(value), "flush"):
            del names[name]  # a file left open is written out when its last reference goes
