"""Starts a Python checker inside its sandbox, so that an exception is never taken for a verdict.

The checker is the file `checker.py`. The first argument is its protocol, and the others are its own.
"""

# pathlib is slow to import.
# ruff: noqa: PTH123
import _ast
import io
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

NAME = "checker.py"
COULD_NOT_READ, RAISED, NO_VERDICT = 97, 98, 99
"""Exit statuses. With the first two, the last line of standard error names the exception and its line."""
PRINTED = {"true": 0, "ok": 0, "ac": 0, "accepted": 0, "false": 1, "wa": 1, "wrong": 1}
ENDINGS = {"exit", "quit", "_exit"}


def main() -> int:
    is_plain = sys.argv[1] == "plain"
    sys.argv = [NAME, *sys.argv[2:]]
    try:
        source = _read(NAME)
        if is_plain:
            return _plain(source)
        _run(source, "__main__")
        return 0
    except Exception as error:
        if is_plain and isinstance(error, AssertionError):
            print(error, file=sys.stderr)
            return 1
        trace, line = error.__traceback__, getattr(error, "lineno", 0) * isinstance(error, SyntaxError)
        while trace:
            line = trace.tb_lineno if trace.tb_frame.f_code.co_filename == NAME else line
            trace = trace.tb_next
        print(f"\n{type(error).__name__}, {NAME}:{line}", file=sys.stderr)
        return COULD_NOT_READ if isinstance(error, ValueError | EOFError) else RAISED


def _plain(source: str) -> int:
    tree = compile(source, NAME, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
    assert isinstance(tree, _ast.Module)
    nodes = list(_walk(tree))
    used = {getattr(node, "id", None) or getattr(node, "attr", None) for node in nodes}
    functions = {node.name: node for node in tree.body if isinstance(node, _ast.FunctionDef)}
    uncalled = [name for name in functions if name not in used]
    if "argv" not in used and ("check" in functions or len(uncalled) == 1):
        name = "check" if "check" in functions else uncalled[0]
        return _called(_run(source, "checker")[name], functions[name])
    shown, sys.stdout = sys.stdout, io.StringIO()
    kept = sys.stdout
    try:
        _run(source, "__main__")
    except SystemExit as stop:
        if stop.code:
            raise
    finally:
        sys.stdout = shown
        print(kept.getvalue()[:1000])
    # A script that can only end with status 0 would pass everybody.
    can_reject = used & ENDINGS or any(isinstance(node, _ast.Assert | _ast.Raise) for node in nodes)
    first = [*kept.getvalue().lower().split(), ""][0].strip(".!:")
    return PRINTED.get(first, 0 if can_reject else NO_VERDICT)


def _called(check: "Callable[..., Any]", definition: _ast.FunctionDef) -> int:
    given, output, expected = map(_read, sys.argv[1:4])
    names = [argument.arg for argument in (*definition.args.posonlyargs, *definition.args.args)]
    by_name = {"input": given, "output": output, "expected": expected}
    if names and set(names) <= by_name.keys():
        result = check(*map(by_name.get, names))
    else:
        result = check(*{1: [output], 2: [output, expected]}.get(len(names), [given, output, expected]))
    if isinstance(result, tuple) and len(result) == 2:
        result, remark = result
        print(remark)
    inner = list(_walk(definition, _ast.FunctionDef))
    if result is None and not any(isinstance(node, _ast.Return) and node.value for node in inner):
        return 0 if any(isinstance(node, _ast.Assert | _ast.Raise) for node in inner) else NO_VERDICT
    if not result:
        return 1
    return 0 if result == 1 or type(result).__name__ == "Match" else NO_VERDICT


def _run(source: str, name: str) -> "dict[str, Any]":
    module = sys.modules[name] = type(sys)(name)
    module.__file__ = NAME
    exec(compile(source, NAME, "exec", dont_inherit=True), vars(module))
    return vars(module)


def _walk(node: _ast.AST, *skipped: type) -> "Iterator[_ast.AST]":
    """`ast` is slow to import."""
    for field in node._fields:
        value = getattr(node, field, None)
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, _ast.AST) and not isinstance(child, skipped):
                yield child
                yield from _walk(child, *skipped)


def _read(path: str) -> str:
    with open(path, encoding="utf-8") as file:
        return file.read()


if __name__ == "__main__":
    sys.exit(main())
