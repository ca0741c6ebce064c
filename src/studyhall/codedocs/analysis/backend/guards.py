"""What the names of guards and error helpers say, in any language's spelling."""

import re

from studyhall.codedocs.analysis.backend.graph import snake_case
from studyhall.codedocs.analysis.facts import Permission

FAILURE = re.compile(
    r"error|err$|fail|warn|bad_?(?:req|arg)|invalid|reject|den(?:y|ied)|forbid|not_?(?:found|allowed)|conflict"
    r"|un(?:auth|login|support)|expired",
    re.IGNORECASE,
)
_PUBLIC = re.compile(
    r"permit_all|allow_any|anon(?:ymous\w*)?|sa_ignore|(?:ignore|no|skip)_(?:auth|login)\w*|auth_ignore"
    r"|login_not_required"
)
_LOGIN = re.compile(
    r"requires?_(?:auth|authentication|user|login)|(?:sa_check_|need_)?login|authc|user|(?:is_|fully_)?authenticated"
    r"|\w*(?:login|jwt|auth|token)_required(?:_mixin)?"
)
_ROLE = re.compile(r"secured|(?:\w+_)?roles?(?:_\w+)?")
_PERMISSION = re.compile(r"(?:\w+_)?(?:permissions?|permi|perms?|authority|auth)(?:_\w+)?")
_CHECK = re.compile(r"admin|superuser|staff|owner|permission|rbac|passes_test|_required$")


def permissions_named(name: str, values: list[str], file: str, line: int) -> list[Permission]:
    """What an annotation, decorator or dependency demands, given the texts passed to it."""
    words = snake_case(name)
    if _PUBLIC.fullmatch(words):
        return [Permission("public", "", file, line)]
    if _LOGIN.fullmatch(words):
        return [Permission("login", "", file, line)]
    if values and _ROLE.fullmatch(words):
        return [Permission("role", value, file, line) for value in values]
    if values and _PERMISSION.fullmatch(words):
        return [Permission("permission", value, file, line) for value in values]
    return [Permission("check", name, file, line)] if _CHECK.search(words) else []
