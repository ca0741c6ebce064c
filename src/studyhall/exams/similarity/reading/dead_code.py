"""Finds the functions that nothing calls and the variables that nothing reads."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from studyhall.exams.similarity.reading.outline import PlainStatement

_NAMING = ("name", "called", "member", "type")
_LEAST_ALIVE = 1 / 4
"""If less than this were left, the rest is more likely there for tests to use."""


def mark_unused(statements: Sequence[PlainStatement], asked_for: Collection[str]) -> None:
    """`asked_for` are the names that the task mentions, which its tests may use."""
    reachable = [statement for statement in statements if not statement.is_dead]
    functions = {one.defines for one in reachable if one.defines and not one.is_class}
    size = sum(len(statement.words) for statement in reachable)
    wanted = functions.intersection(asked_for) | (functions & {"main"})
    for roots in (wanted, functions):
        alive = _alive(reachable, {*roots, *asked_for})
        is_used = any(statement.defines and not statement.is_class for statement in alive)
        if (is_used or roots is functions) and sum(len(one.words) for one in alive) >= size * _LEAST_ALIVE:
            for statement in reachable:
                statement.is_dead = statement not in alive
            return


def _alive(statements: Sequence[PlainStatement], roots: Collection[str]) -> set[PlainStatement]:
    """What has an effect, the assignments and functions that it names, and the heads that it stands under."""
    makers: dict[str, list[PlainStatement]] = defaultdict(list)
    children: dict[PlainStatement | None, list[PlainStatement]] = defaultdict(list)
    for statement in statements:
        children[statement.parent].append(statement)
    used: set[str] = set()
    alive: set[PlainStatement] = set()
    entering, needed, names = list(children[None]), list[PlainStatement](), list(roots)
    while entering or needed or names:
        if entering:
            statement = entering.pop()
            name = _made_by(statement)
            if name and name not in used:
                makers[name].append(statement)
            elif name or statement not in children:
                needed.append(statement)
            if not name:
                entering += children.get(statement, ())
        elif names:
            used.add(name := names.pop())
            needed += makers.pop(name, ())
        elif (statement := needed.pop()) not in alive:
            alive.add(statement)
            names += [word.text for word in statement.words if word.kind in _NAMING]
            needed += filter(None, [statement.parent])
            if _made_by(statement):
                entering += children.get(statement, ())
    return alive


def _made_by(statement: PlainStatement) -> str | None:
    """The name that must be used for the statement to matter."""
    if statement.is_class:
        return None
    if statement.defines and statement.parent and statement.parent.is_class:
        is_implicit = statement.defines.startswith("__") or statement.defines == "constructor"
        return statement.parent.defines if is_implicit else statement.defines
    return statement.defines or statement.target
