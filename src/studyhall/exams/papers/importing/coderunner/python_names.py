"""What the names in a Python test or template come from."""

import ast
import builtins


def borrowed_names(codes: list[str], solution: str) -> list[str]:
    """CodeRunner runs all the tests in one program, so one may use what an earlier one set up."""
    given = _names(solution)[0] | set(dir(builtins))
    earlier: set[str] = set()
    borrowed: set[str] = set()
    for code in codes:
        bound, used = _names(code)
        borrowed |= (used & earlier) - bound - given
        earlier |= bound
    return sorted(borrowed)


def _names(code: str) -> tuple[set[str], set[str]]:
    """Those that the code binds, and those that it uses."""
    bound: set[str] = set()
    used: set[str] = set()
    try:
        nodes = ast.walk(ast.parse(code))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return bound, used
    for node in nodes:
        if isinstance(node, ast.Name):
            (used if isinstance(node.ctx, ast.Load) else bound).add(node.id)
        elif isinstance(node, ast.alias):
            bound.add((node.asname or node.name).partition(".")[0])
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            bound.add(node.name)
    return bound, used


def without_unused(code: str, names: set[str], others: str) -> str:
    """Without the statements that give one of these names a text which neither it nor `others` uses."""
    idle = names - _names(code)[1] - _names(others)[1]
    try:
        statements = ast.parse(code).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return code
    gone: set[int] = set()
    for one in statements:
        match one:
            case ast.Assign([ast.Name(name)], ast.Constant()) if name in idle:
                gone.update(range(one.lineno, (one.end_lineno or 0) + 1))
    return "\n".join(line for number, line in enumerate(code.split("\n"), 1) if number not in gone).strip(
        "\n"
    )
