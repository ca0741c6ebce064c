"""What javac refuses here, though the student may have done as the question asks."""

import re
from difflib import get_close_matches

_MISSING = re.compile(
    r"^ *symbol: +(?:method|variable|class|static) (?:<[^\n>]*>)?(\w+)[^\n]*\n"
    r" *location: (?:variable \S+ of type|class|interface|package) ([\w.$]+)(?:<[^\n]*>)?$",
    re.M,
)
_TYPE = re.compile(r"\b(?:class|interface|enum|record)\s+([\w$]+)")
_EVERYDAY = (
    *("add", "append", "arraylist", "charat", "contains", "containskey", "equals", "get", "hashmap", "in"),
    *("indexof", "length", "next", "nextchar", "nextdouble", "nextint", "nextline", "nextstring", "out"),
    *("parseint", "print", "printf", "println", "put", "random", "scanner", "size", "sqrt", "substring"),
    *("tochararray", "tolowercase", "tostring", "touppercase"),
)
"""Names that beginners misspell, or use on the wrong class."""
_OUT_OF_REACH = re.compile(
    r"error: (\w+)\([^\n]*\) has private access|non-static method (\w+)\("
    r"|symbol: +method (\w+)\([^\n]*\n *location: class test$",
    re.M,
)


def needs_newer_library(code: str, error: str) -> bool:
    """Every error is a name that a class of the JDK lacks, and none looks like a slip.

    `code` is the student's and the teacher's.
    """
    own = {*_TYPE.findall(code), "Object"}
    newer = [
        name
        for name, place in _MISSING.findall(error)
        if name.startswith("Sequenced")  # through `java.util.*`, so javac names the student's class
        or (_is_of_jdk(place, own) and not get_close_matches(name.lower(), _EVERYDAY, 1, 0.8))
    ]
    return 0 < len(newer) >= error.count(": error: ")


def _is_of_jdk(place: str, own: set[str]) -> bool:
    name = place.rpartition(".")[2]
    is_class = name[:1].isupper() and name[1:] != "" and not name.startswith("Studyhall")
    return place.startswith(("java.", "javax.")) or (is_class and name not in own)


def is_out_of_reach(task: str, source: str, error: str) -> bool:
    """The answer has the method that a test calls, with modifiers or in a class that the task left open."""
    if not (found := _OUT_OF_REACH.search(error)):
        return False
    if (found[1] and "public" in task) or (found[2] and "static" in task):
        return False
    return bool(re.search(rf"\b{''.join(found.groups(''))}\s*\([^;{{}}]{{0,400}}\{{", source))
