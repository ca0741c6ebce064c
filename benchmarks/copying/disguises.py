"""Seeded disguises of a program: names, layout, comments, order, dead code and small rewrites."""

import ast
import random
import re

from tree_sitter import Node

from studyhall.exams.similarity.reading.grammar import syntax_tree


def disguised(source: str, language: str, rng: random.Random) -> str:
    return _python(source, rng) if language == "python" else _c(source, rng)


def _fresh(rng: random.Random) -> str:
    return "".join(rng.choices("bcdfghklmnprstvz", k=4))


def _python(source: str, rng: random.Random) -> str:
    tree = ast.parse(source)
    nodes = list(ast.walk(tree))
    own = [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    names = {name: _fresh(rng) for name in own + [node.arg for node in nodes if isinstance(node, ast.arg)]}
    for node in nodes:
        if isinstance(node, ast.Name):
            node.id = names.get(node.id, node.id)
        elif isinstance(node, ast.arg):
            node.arg = names[node.arg]
    for node in nodes:
        if isinstance(getattr(node, "body", None), list):
            node.body = _python_block(node.body, rng)
    if all(isinstance(node, ast.FunctionDef) for node in tree.body):
        rng.shuffle(tree.body)
    spare = f"def {_fresh(rng)}(a, b):\n  while b > {rng.randrange(9)}:\n    a, b = b, a % b\n  return a\n"
    return f"# {_fresh(rng)} {_fresh(rng)}\n{spare}\n{ast.unparse(tree)}\n"


def _python_block(body: list[ast.stmt], rng: random.Random) -> list[ast.stmt]:
    for at in range(len(body) - 1):
        first, second = (set(re.findall(r"[a-z_]\w*", ast.unparse(one))) for one in body[at : at + 2])
        if all(isinstance(one, ast.Assign) for one in body[at : at + 2]) and not first & second:
            body[at], body[at + 1] = body[at + 1], body[at]
    changed: list[ast.stmt] = []
    for statement in body:
        name, number = _fresh(rng), rng.randrange(2, 99)
        junk = [
            f"{name} = {number} * 3",
            f"if False:\n    print({number})",
            f"{name} = []\n{name}_ = len({name})",
        ]
        changed += ast.parse(rng.choice(junk)).body if rng.random() < 0.3 else []
        if isinstance(statement, ast.AugAssign):
            value = ast.BinOp(statement.target, statement.op, statement.value)
            statement = ast.Assign([statement.target], value, lineno=1)
        changed.append(statement)
    return changed


def _c(source: str, rng: random.Random) -> str:
    root = syntax_tree(source, "c")
    names: dict[str, str] = {}
    waiting = [root]
    while waiting:
        node = waiting.pop()
        waiting += node.children
        for inner in node.children_by_field_name("declarator"):
            if inner.type == "identifier" and inner.text != b"main":
                names[inner.text.decode()] = _fresh(rng)
    functions = [node for node in root.children if node.type == "function_definition"]
    others = [node for node in root.children if node.type != "function_definition"]
    rng.shuffle(functions)
    spare = f"int {_fresh(rng)}(int a, int b) {{ while (b > {rng.randrange(9)}) b -= a; return a * b; }}"
    return "\n".join([*(_c_text(node, names, rng) for node in others + functions), spare])


def _c_text(node: Node, names: dict[str, str], rng: random.Random) -> str:
    def text(part: Node | None) -> str:
        return _c_text(part, names, rng) if part else ""

    raw, field = node.text.decode(), node.child_by_field_name
    if node.type == "comment":
        return ""
    if not node.child_count or node.type.startswith("preproc") or node.type.endswith("_literal"):
        return names.get(raw, raw) if node.type == "identifier" else raw
    if node.type == "for_statement" and field("condition") and "continue" not in raw:
        start = text(field("initializer")).rstrip(";")
        test, body, step = (text(field(name)) for name in ("condition", "body", "update"))
        return f"{{ {start}; while ({test}) {{ {body} {step}; }} }}"
    if node.type == "update_expression" and node.parent.type in ("expression_statement", "for_statement"):
        return f"{text(field('argument'))} {field('operator').type[0]}= 1"
    if node.type == "declaration" and node.parent.type == "compound_statement":
        return "\n".join(
            f"{text(field('type'))} {text(one)};" for one in node.children_by_field_name("declarator")
        )
    if node.type == "compound_statement":
        lines = []
        for child in node.named_children:
            name, number = _fresh(rng), rng.randrange(2, 99)
            junk = [f"int {name} = {number} * 3;", f'if (0) {{ puts("{name}"); }}', f"/* {name} {number} */"]
            lines += [rng.choice(junk)] * (rng.random() < 0.3) + [text(child)]
        return "\n".join(["{", *lines, "}"])
    return " ".join(map(text, node.children))
