"""Runs one case of a Python program, much as `python main.py` would, in a process that is then discarded."""

import atexit
import site
import sys

SOURCE_NAME = "main.py"
SETUP_NAME = "setup.py"


def run_python(setup: str, source: str, call: "str | None") -> "tuple[int, str]":
    """The exit status, and a report: `value` and its forms, a NUL before each, or the name of an ending."""
    try:
        code = compile(source, SOURCE_NAME, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        _print_failure(error)
        return 1, "not_compiled"

    # A program whose functions are called is imported, so that its `__main__` block asks for no input.
    module = type(sys)("__main__" if call is None else "main")
    module.__file__ = SOURCE_NAME
    sys.modules[module.__name__] = module
    sys.argv = [SOURCE_NAME]
    site.setquit()
    status, report = 0, ""
    try:
        exec(compile(setup, SETUP_NAME, "exec", dont_inherit=True), vars(module))
        exec(code, vars(module))
        if call is not None:
            value = eval(compile(call.strip(), "<test>", "eval", dont_inherit=True), vars(module))
            report = "\0".join(["value", *dict.fromkeys([repr(value), repr(_plain(value))])])
    except SystemExit as stop:
        if isinstance(stop.code, int):
            status = stop.code & 0xFF
        elif stop.code is not None:
            print(stop.code, file=sys.stderr)
            status = 1
    except MemoryError:
        return 1, "memory_limit"
    except BaseException as error:
        _print_failure(error)
        status = 1
    _finish(vars(module))
    return status, report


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
    trace = error.__traceback__.tb_next if error.__traceback__ else None
    sys.__excepthook__(type(error), error.with_traceback(trace), trace)


def _finish(names: "dict[str, object]") -> None:
    """What a program can notice of the interpreter's shutdown, at a fraction of its cost."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.__stdout__, sys.stderr):
        if stream is not None and not getattr(stream, "closed", False) and hasattr(stream, "flush"):
            stream.flush()
    for name, value in list(names.items()):
        if hasattr(type(value), "flush"):
            del names[name]  # a file left open is written out when its last reference goes
