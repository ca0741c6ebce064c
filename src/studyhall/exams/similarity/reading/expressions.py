"""An expression as words, with one spelling for `i++` and `i = i + 1`, and for `a > b` and `b < a`."""

from tree_sitter import Node

from studyhall.diagnosis.nodes import text_of
from studyhall.exams.similarity.reading import grammar
from studyhall.exams.similarity.reading.outline import EQUALS, CodeWord

ONE = CodeWord("number", "1")
_MIRRORED = {">": "<", ">=": "<="}
_SAME = {"===": "==", "!==": "!=", "and": "&&", "or": "||", "not": "!", "True": "true", "False": "false"}
_Part = Node | CodeWord


def words_of(node: Node, inner: list[Node]) -> list[CodeWord]:
    """The statements and comments inside it are added to `inner`."""
    words: list[CodeWord] = []
    waiting: list[_Part] = [node]
    while waiting:
        part = waiting.pop()
        if isinstance(part, CodeWord):
            words.append(part)
            continue
        kind = part.type
        if kind in grammar.PUNCTUATION or kind in grammar.IGNORED:
            continue
        if kind in grammar.COMMENTS or (kind in grammar.STATEMENTS and part is not node):
            inner.append(part)
        elif kind in grammar.STRINGS:
            waiting += reversed(_string(part))
        elif kind in grammar.LEAVES or not part.child_count:
            text = text_of(part).strip()
            if text and text not in grammar.PUNCTUATION:
                words.append(CodeWord(grammar.LEAVES.get(kind, "sign"), _SAME.get(text, text)))
        else:
            waiting += reversed(_parts(part, kind))
    return words


def _parts(node: Node, kind: str) -> list[_Part]:
    parts: list[_Part] = list(children := node.children)
    if kind in grammar.OPERATIONS and len(children) == 3 and children[1].type in _MIRRORED:
        return [children[2], CodeWord("sign", _MIRRORED[children[1].type]), children[0]]
    if kind in grammar.ASSIGNMENTS and len(children) == 3 and (sign := children[1].type[:-1]):
        return [*(target := _repeatable(children[0])), EQUALS, *target, CodeWord("sign", sign), children[2]]
    if kind == "update_expression" and len(children) == 2:
        step, variable = children if children[0].type in ("++", "--") else reversed(children)
        return [*(target := _repeatable(variable)), EQUALS, *target, CodeWord("sign", step.type[0]), ONE]
    if kind in grammar.QUALIFIED:
        return parts[-1:]
    if kind in grammar.MEMBERS:
        return _member(children[0], children[-1])
    if kind == "method_invocation" and len(children) > 3:
        return [*_member(children[0], children[-2]), children[-1]]
    if kind in ("call", "call_expression", "method_invocation") and children[0].type == "identifier":
        return [CodeWord("called", text_of(children[0])), *parts[1:]]
    return parts


def _repeatable(target: Node) -> list[_Part]:
    """Repeating a long one, with assignments inside it, would double the words at each level."""
    return [target] if target.descendant_count < 24 else [CodeWord("name", text_of(target)[:40])]


def _member(owner: Node, name: Node) -> list[_Part]:
    if owner.end_byte - owner.start_byte < 12:
        if (text := text_of(owner)) in ("self", "this"):
            return [CodeWord("name", text_of(name))]
        if text in ("System", "System.out", "Math", "math", "console"):
            return [CodeWord("member", text_of(name))]
    return [owner, CodeWord("member", text_of(name))]


def _string(node: Node) -> list[_Part]:
    inserted = [child for child in node.children if child.type in grammar.INTERPOLATIONS]
    if not inserted:
        text = text_of(node).lstrip("rRbBuUfFL")
        quotes = 3 if text[:3] in ('"""', "'''") else 1
        return [CodeWord("string", text[quotes:-quotes])]
    fixed = [text_of(child) for child in node.children if child.type in ("string_content", "string_fragment")]
    return [
        CodeWord("string", "{}".join(fixed)),
        *(one.named_children[0] for one in inserted if one.named_children),
    ]
