"""Which names a program defines, which it only takes from a library, and which a test uses."""

import re
from collections.abc import Iterable

from studyhall.exams.grading.code.forbidden import code_only
from studyhall.exams.papers.program_parts import code_parts
from studyhall.exams.papers.program_tests import CodeLanguage

_BARE_NAME = re.compile(r"(?<![\w$.])(?<!->)(?<!::)[^\W\d][\w$]*")
_VARIABLE = re.compile(r"(?<![\w$.])(\w+)(?:\[\w*\])? *=(?![=>])|\b(?:for|as) (\w+)")
_PYTHON = re.compile(r"^(?:(?:async +)?def|class) +(\w+)|^(\w+) *= *lambda\b", re.M)
_FUNCTION = re.compile(
    r"(?<![\w$])(?<!::)([\w$]+)\s{0,9}\(((?:[^(){};]|\([^(){};]{0,200}\)){0,400})\)[\w\s,.]{0,200}\{"
)
_OTHER = re.compile(
    r"\b(?:class|struct|union|enum|interface|record|namespace)\s+([\w$]+)[^;(){}=]{0,200}[({]"
    r"|#[ \t]*define[ \t]+(\w+)|\bfunction[\s*]+([\w$]+)"
    r"|(?<![\w$])([\w$]+)\s{0,9}=\s{0,9}(?:async\s+)?(?:function\b|(?:\([^()]{0,200}\)|[\w$]+)\s{0,9}=>)"
)
_KEYWORDS = {"if", "for", "while", "switch", "catch", "try", "synchronized", "function", "main"}
_WRITABLE_TEXT = re.compile(r"(?:^|,)\s*char\s*(?:\*|\w+\s*\[)")
_IN_C = r"#[ \t]*include[ \t]*<[^\n]*|#[ \t]*define[ \t]+\w+[ \t]+(?P<root>[a-z]\w*)[ \t]*$"
_BORROWING = {
    language: re.compile(rf"(?:^|(?<=;))[ \t]{{0,40}}(?:{pattern})", re.M)
    for language, pattern in {
        "python": r"from [\w. ]{1,200} import *\([\w\s,]*\)|(?:import|from) [^\n;]*"
        r"|\w+ *= *(?P<root>[^\W\d]\w*)(?:\.\w+)*[ \t]*(?=;|$)",
        "c": _IN_C,
        "cpp": rf"{_IN_C}|using [^\n;]*;",
        "java": r"import (?:static )?javax?\.[\w.*]+;",
        "javascript": r"(?:const|let|var) [\w${}, :]{1,200}= *(?P<root>[A-Za-z]\w*)(?:\.\w+)*[ \t]*(?:;|$)",
    }.items()
}


def code_in(program: str, language: CodeLanguage) -> list[str]:
    """Of each file, without comments and strings."""
    return [code_only(part.text.replace("\r", ""), language) for part in code_parts(program, language)]


def bare_names(code: str) -> set[str]:
    """Not those that follow an object or a namespace."""
    return set(_BARE_NAME.findall(code))


def names_used(code: str, language: CodeLanguage) -> set[str]:
    """Those that a test takes from elsewhere: not its own variables and functions."""
    names = bare_names(code)
    if language == "java":
        called = set(re.findall(r"(?<![\w$.])([\w$]+) ?\(", code))
        names = {name for name in names if name[0].isupper() or name in called}
    elif language == "python":
        modules = set(re.findall(r"^import (?:[\w.]+ as )?(\w+)", code, re.M))
        names |= {name for module, name in re.findall(r"\b(\w+)\.(\w+)", code) if module in modules}
    variables = {one or other for one, other in _VARIABLE.findall(code)}
    return names - variables - defined_names([code], language)


def defined_names(files: Iterable[str], language: CodeLanguage) -> set[str]:
    """The functions, types and macros that a test reaches by their bare names. It may miss some."""
    names: set[str] = set()
    for code in files:
        if language == "python":
            names |= {one or other for one, other in _PYTHON.findall(code)}
            continue
        outer = _outermost(_BORROWING[language].sub("", code))
        names |= {"".join(found) for found in _OTHER.findall(outer)}
        if language == "java":  # a test extends the class that holds the methods
            names |= {name for name, _ in _FUNCTION.findall(code) if not name[0].isupper()}
        else:  # in C++, `strlen(char *)` only overloads the library's, which a quoted text still calls
            names |= {
                name
                for name, parameters in _FUNCTION.findall(outer)
                if language != "cpp" or not _WRITABLE_TEXT.search(parameters)
            }
    return names - _KEYWORDS


def _outermost(code: str) -> str:
    kept, depth = [], 0
    for part in re.split(r"([{}])", code):
        depth = max(depth - (part == "}"), 0)
        kept.append("" if depth else part)
        depth += part == "{"
    return "".join(kept)


def without_borrowings(code: str, language: CodeLanguage) -> str:
    return _BORROWING[language].sub("", code)


def borrowings(files: Iterable[str], language: CodeLanguage, own: set[str]) -> str:
    """A program of the imports alone, and of the new names for what is not among the `own` ones."""
    lines = dict.fromkeys(
        found[0].strip()
        for code in files
        for found in _BORROWING[language].finditer(code)
        if found.groupdict().get("root") not in own
    )
    if language == "python":
        return "".join(f"try: {line}\nexcept Exception: pass\n" for line in lines)
    if language == "javascript":
        return "".join(f"try {{ var {line.partition(' ')[2]} }} catch {{}}\n" for line in lines)
    return "".join(f"{line}\n" for line in lines)
