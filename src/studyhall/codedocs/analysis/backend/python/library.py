"""The interface by which a library's reader gives meaning to what the project does with that library."""

from typing import TYPE_CHECKING

from studyhall.codedocs.analysis.backend.graph import looks_like_sql
from studyhall.codedocs.analysis.backend.python.values import (
    Fixed,
    Foreign,
    Instance,
    Partial,
    Value,
    listed,
    name_of,
    texts,
    weight,
)

if TYPE_CHECKING:
    from studyhall.codedocs.analysis.backend.python.frame import Frame

_RETURN_THEIR_ARGUMENT = frozenset(
    {"_", "_l", "gettext", "gettext_lazy", "lazy_gettext", "ugettext", "ugettext_lazy", "dedent", "str"}
    | {"list", "tuple", "set", "sorted", "reversed", "copy", "deepcopy", "partial", "sync_to_async"}
)
_READ_THE_ENVIRONMENT = ("os.getenv", "os.environ.get", "decouple.config")
_HOLD_SETTINGS = ("locals", "globals", "Env")
_CALL_THEIR_ARGUMENT = frozenset(
    {"add_task", "run_in_threadpool", "to_thread", "run_sync", "on_commit", "submit"}
)
_RUN_SQL = frozenset(
    {"execute", "executemany", "exec", "exec_driver_sql", "text", "raw", "fetch", "fetchrow"}
)
_TEXT_METHODS = frozenset(
    {"lower", "upper", "strip", "lstrip", "rstrip", "title", "removeprefix", "removesuffix"}
)


class Library:
    """Each method returns None for what is not this library's."""

    def attribute(self, frame: "Frame", owner: Value, name: str) -> Value:
        return None

    def call(self, frame: "Frame", call: Foreign) -> Value:
        return None

    def assigned(self, frame: "Frame", owner: Instance, name: str) -> None:
        return None


class Standard(Library):
    """Python's own functions, SQL sent to a database driver, and the verb of the request."""

    def attribute(self, frame: "Frame", owner: Value, name: str) -> Value:
        if (name == "method" and name_of(owner) == "request") or (
            name == "action" and isinstance(owner, Instance)
        ):
            frame.program.request_uses += 1
            known = frame.program.request.get(name)
            return Fixed(known) if known else None
        if isinstance(owner, Foreign) and owner.path == "django.conf.settings":
            return max(frame.program.settings(name), key=weight, default=None)
        return owner if name == "value" and isinstance(owner, str) else None  # a member of an enumeration

    def call(self, frame: "Frame", call: Foreign) -> Value:
        first, program = call.arg(0), frame.program
        if isinstance(call.owner, str):
            return _text_method(call.owner, call)
        if isinstance(call.owner, list | dict):
            return _container_method(call.owner, call)
        if call.name in _RUN_SQL and isinstance(first, str) and looks_like_sql(first):
            frame.sql(call.name, first.replace("{", "${") if isinstance(first, Partial) else first)
        elif call.name in ("commit", "flush", "begin", "atomic"):
            frame.step.transactional = True
        elif call.name in _CALL_THEIR_ARGUMENT:
            return program.call(frame, first, call.args[1:], call.kwargs)
        elif (
            call.name == "__init__"
            and isinstance(call.owner, Instance)
            and call.owner.cls.inherits("Exception", "Error")
        ):
            call.owner.attributes.setdefault("message", next(texts(call), None))
        elif call.name == "setattr" and isinstance(first, Instance):
            frame.set_attribute(first, call.text(1), call.arg(2))
        elif call.name == "getattr" and call.text(1).isidentifier():
            return max(program.attribute(frame, first, call.text(1)), call.arg(2), key=weight)
        elif call.name in ("import_module", "__import__"):
            return program.modules.find(call.text(0), frame.scope.module)
        elif call.path.endswith(_READ_THE_ENVIRONMENT) or name_of(call.owner) in _HOLD_SETTINGS:
            return call.arg(1, "default")
        elif call.owner is None:
            known = {"cast": call.arg(1), "dict": call.kwargs, "next": frame.element(first)}
            return first if call.name in _RETURN_THEIR_ARGUMENT else known.get(call.name) or None
        return None


def _text_method(owner: str, call: Foreign) -> Value:
    if call.name in _TEXT_METHODS and all(isinstance(item, str) for item in call.args):
        takes = call.args[:1] if "strip" in call.name or "remove" in call.name else []
        if len(takes) == len(call.args) and (takes or "remove" not in call.name):
            return type(owner)(getattr(owner, call.name)(*takes))
    if call.name == "join" and isinstance(items := call.arg(0), list):
        return owner.join(items) if all(isinstance(item, str) for item in items) and items else None
    if call.name != "format":
        return None
    filled = owner
    for key, value in [*enumerate(call.args), *call.kwargs.items()]:
        shown = value if isinstance(value, str) else "{…}"
        filled = (
            filled.replace(f"{{{key}}}", shown, 1)
            if f"{{{key}}}" in filled
            else filled.replace("{}", shown, 1)
        )
    return Partial(filled) if "{" in filled else filled


def _container_method(owner: list[Value] | dict[Value, Value], call: Foreign) -> Value:
    if isinstance(owner, dict):
        views = {"values": list(owner.values()), "items": [list(pair) for pair in owner.items()]}
        return owner.get(call.text(0)) if call.name in ("get", "pop") else views.get(call.name)
    if call.name in ("append", "add", "insert", "extend") and len(owner) < 1000:
        owner += listed(call.arg(0))[:1000] if call.name == "extend" else call.args[-1:]
    return None
