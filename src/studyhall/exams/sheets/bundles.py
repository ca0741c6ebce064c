"""Several source files as one text that runs as they would together."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from studyhall.exams.sheets.linking import INCLUDE, JAVA_PACKAGE, Links, Source

_JAVA_IMPORT = re.compile(r"\bimport\s+(static\s+)?([\w.]+?)\.(\w+|\*)\s*;")
_PUBLIC = re.compile(r"\bpublic\s+")
_FUTURE = re.compile(r"(?m)^from __future__ import [\w, ]+$")
_DEEPEST_INCLUDE = 50
_JOINED_PACKAGE = "answer"
_IMPORTER = """\
class _Files:
    def find_spec(self, name, path=None, target=None):
        if name in _FILES:
            from importlib.machinery import ModuleSpec
            return ModuleSpec(name, self, is_package=any(other.startswith(name + ".") for other in _FILES))
    def create_module(self, spec):
        return None
    def exec_module(self, module):
        exec(compile(_FILES[module.__name__], module.__name__, "exec"), vars(module))
__import__("sys").meta_path.insert(0, _Files())"""


def bundle(links: Links, roots: Sequence[Source], code: str) -> str:
    """The first root is the one that starts, and `code` is as much of it as is to run."""
    helpers = dict.fromkeys([*roots[1:], *(use.source for use in links.needed_by(roots))])
    helpers.pop(roots[0], None)
    if roots[0].language == "python":
        return _python(links, roots[0], code)
    if roots[0].language == "java":
        return _java(replace(roots[0], code=code), list(helpers))
    return _c(links, roots[0], code, list(helpers))


def _name(source: Source) -> str:
    return " ".join(PurePosixPath(source.path).name.replace("\\", "/").split())


def _python(links: Links, root: Source, program: str) -> str:
    """Modules keep their own names and their `__main__` blocks, so they go in as texts to import."""
    files: dict[str, str] = {}
    waiting, seen = [("", root)], {root}
    while waiting:
        package, user = waiting.pop()
        for use in links.used_by(user):
            name = use.name.lstrip(".")
            if level := len(use.name) - len(name):
                name = ".".join([*package.split(".")[: package.count(".") + 2 - level], name]).lstrip(".")
            parts = name.split(".")
            is_package = use.source.stem == "__init__"
            for length in range(1, len(parts)):  # a package need not have an `__init__.py`
                files.setdefault(".".join(parts[:length]), "")
            files[name] = use.source.code
            if use.source not in seen:
                seen.add(use.source)
                waiting.append((name if is_package else name.rpartition(".")[0], use.source))
    texts = [f"_FILES[{name!r}] = {_literal(code)}" for name, code in files.items()]
    opening = [*_FUTURE.findall(program), "_FILES = {}"]
    return "\n\n".join([*opening, *texts, _IMPORTER, f"# {_name(root)}\n{_FUTURE.sub('', program)}"])


def _literal(code: str) -> str:
    """Laid out as it was written, for the teacher to read."""
    escaped = code.replace("\\", "\\\\").replace("'''", r"\'\'\'")
    return f"'''\\\n{escaped.rstrip()}\n'''"


def _c(links: Links, root: Source, program: str, helpers: list[Source]) -> str:
    placed: set[Source] = set()

    def with_headers(source: Source, depth: int = 0) -> str:
        included = {use.name: use.source for use in links.used_by(source)}

        def header(line: re.Match[str]) -> str:
            return with_headers(included[line[1]], depth + 1) if line[1] in included else line[0]

        if source in placed or depth > _DEEPEST_INCLUDE:
            return ""
        placed.add(source)
        code = re.sub(r"(?m)^[ \t]*#[ \t]*pragma[ \t]+once.*", "", program if source is root else source.code)
        return f"/* {_name(source)} */\n{INCLUDE.sub(header, code).rstrip()}\n"

    included = {use.source for use in links.needed_by([root, *helpers]) if use.name}
    # The root is last, since a beginner's `main` may call what no header declares.
    return "\n".join(map(with_headers, [*(one for one in helpers if one not in included), root]))


def _java(root: Source, helpers: list[Source]) -> str:
    """All in one package, with the root's public class the only one."""
    sources = [root, *helpers]
    packages = {source.package for source in sources} - {""}
    types = {
        f"{source.package}.{name}": name for source in sources if source.package for name in source.defines
    }
    imports: dict[str, None] = {}
    bodies = []
    for source in sources:
        cuts = [found.span() for found in JAVA_PACKAGE.finditer(source.bare)]
        cuts += [found.span() for found in _PUBLIC.finditer(source.outermost) if source is not root]
        for found in _JAVA_IMPORT.finditer(source.bare):
            cuts.append(found.span())
            if found[2] in types:
                imports[f"import {found[1] or ''}{_JOINED_PACKAGE}.{types[found[2]]}.{found[3]};"] = None
            elif found[2] not in packages:
                imports[found[0]] = None
        for found in re.finditer(r"(?<![\w.])(?:[a-z_]\w*\.)+[A-Z]\w*", source.bare):
            cuts += [(found.start(), found.end() - len(types[found[0]]))] if found[0] in types else []
        bodies.append(f"// {_name(source)}\n{_without(source.code, cuts).strip()}")
    # A member can be imported only from a package that has a name.
    named = [f"package {_JOINED_PACKAGE};"] if any(f" {_JOINED_PACKAGE}." in one for one in imports) else []
    return "\n\n".join(filter(None, ["\n".join([*named, *imports]), *bodies])) + "\n"


def _without(text: str, cuts: list[tuple[int, int]]) -> str:
    kept, position = [], 0
    for start, end in sorted(cuts):
        kept.append(text[position:start])
        position = max(position, end)
    return "".join([*kept, text[position:]])
