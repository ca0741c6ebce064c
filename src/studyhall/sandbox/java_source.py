"""What `javac` and `java` need to know of a source text: the name of its file, and the class to start."""

import re
from dataclasses import dataclass

_TOKEN = re.compile(
    r'//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?(?:"""|\Z)|"(?>(?:[^"\\\n]|\\.)*)"?|\'(?>(?:[^\'\\\n]|\\.)*)\'?'
    r"|(?P<kept>[\w$.]+|[{};])",
    re.DOTALL,
)
_KINDS = {"class", "interface", "enum", "record"}


@dataclass(frozen=True)
class JavaSource:
    public_class: str | None
    main_class: str | None


def read_java(source: str) -> JavaSource:
    tokens = [found["kept"] for found in _TOKEN.finditer(source) if found["kept"]]
    package = f"{tokens[1]}." if tokens[:1] == ["package"] and len(tokens) > 1 else ""
    public_class = main_class = declared = None
    is_public = False
    enclosing: list[str | None] = []  # for each open brace, the type whose body it opens
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        if token == "{":
            enclosing.append(declared)
            declared, is_public = None, False
        elif token in {"}", ";"}:
            if token == "}" and enclosing:
                enclosing.pop()
            declared, is_public = None, False
        elif token == "public":
            is_public = True
        elif token in _KINDS and following.replace("$", "_").isidentifier() and len(following) < 60:
            declared = following
            if is_public and not enclosing:
                public_class = public_class or following
        elif (token, following) == ("void", "main") and (main_class is None or enclosing == [public_class]):
            main_class = package + "$".join(filter(None, enclosing))
    return JavaSource(public_class, main_class or None)
