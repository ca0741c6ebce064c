"""Today's surface as the code declares it, in the form of a record."""

import inspect
import shlex
from enum import EnumType
from typing import get_args

from pydantic import BaseModel
from typer.main import get_command

import studyhall
from studyhall.cli import known_settings
from studyhall.cli.app import build_app
from tests.release.record import from_schema


def routes(openapi):
    return {
        f"{method.upper()} {path}": _operation(operation, openapi)
        for path, methods in openapi["paths"].items()
        for method, operation in methods.items()
    }


def _operation(operation, openapi):
    places = {"takes login": {"token": "required"}} if operation.get("security") else {}
    if query := [one for one in operation.get("parameters", ()) if one["in"] != "path"]:
        schema = {
            "type": "object",
            "properties": {one["name"]: one["schema"] for one in query},
            "required": [one["name"] for one in query if one["required"]],
        }
        places |= from_schema("takes query", schema, openapi)
    for media, body in operation.get("requestBody", {}).get("content", {}).items():
        places |= from_schema(f"takes {media.partition('/')[2]}", body["schema"], openapi)
    for status, response in operation["responses"].items():
        content = response.get("content", {})
        if status == "4XX" and operation["operationId"] != "me":  # they all fail in one form
            continue
        if "application/json" in content:
            places |= from_schema(f"gives {status}", content["application/json"]["schema"], openapi)
        else:
            places[f"gives {status}"] = dict.fromkeys(content, "bytes")
    return places


def commands(command=None, name="studyhall"):
    command, fields = command or get_command(build_app()), {}
    arguments = [one for one in command.params if one.param_type_name == "argument"]
    for one in command.params:
        words = _kinds(one)
        words += ["many"] * (one.multiple or one.nargs == -1)
        words += [f"{end}:{at}" for end in ("min", "max") if (at := getattr(one, end, None)) is not None]
        if one.default is not None and one.default is not False:
            words.append(f"default:{one.default}")
        if one in arguments:
            spellings = [f"argument {arguments.index(one) + 1}"]
        else:
            spellings = sorted([*one.opts, *one.secondary_opts], key=len, reverse=True)
        fields |= dict.fromkeys(spellings, shlex.join(words))
        fields[spellings[0]] += " required" * one.required
    found = {name: {"takes": fields}}
    for word, inner in getattr(command, "commands", {}).items():
        found |= commands(inner, f"{name} {word}")
    return found


def _kinds(parameter):
    annotation = parameter.type_descriptor.annotation
    [kind] = get_args(annotation)[:1] or [annotation]
    if isinstance(kind, EnumType):
        return [f"={choice.value}" for choice in kind]
    return [{bool: "flag", int: "integer", float: "number"}.get(kind, "string")]


FOR_TESTS_ONLY = {"llm_retry_wait", "llm_recovery_wait"}


def settings():
    """Their defaults are left out, since a release may tune them."""
    properties, definitions, required = {}, {}, []
    for group in known_settings.groups():
        schema = group.model_json_schema()
        properties |= {
            name.upper(): field for name, field in schema["properties"].items() if name not in FOR_TESTS_ONLY
        }
        required += map(str.upper, schema.get("required", ()))
        definitions |= schema.get("$defs", {})
    whole = {"type": "object", "properties": properties, "required": required, "$defs": definitions}
    return {"STUDYHALL_": from_schema("takes", whole, defaults=False)}


def exported():
    found = {}
    for name in studyhall.__all__:
        value = getattr(studyhall, name)
        if issubclass(value, BaseModel):
            found[name] = from_schema("takes", value.model_json_schema())
            found[name] |= from_schema("gives", value.model_json_schema(mode="serialization"))
            continue
        for method, function in inspect.getmembers(value, inspect.isfunction):
            if not method.startswith("_") or method.endswith("__"):
                found[f"{name}.{method}"] = _signature(function)
    return found


def _signature(function):
    parameters = list(inspect.signature(function).parameters.values())[1:]
    takes = {
        one.name: ("keyword" if one.kind is one.KEYWORD_ONLY else f"position-{place}")
        + " required" * (one.default is one.empty)
        for place, one in enumerate(parameters, 1)
        if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)
    }
    return {
        "takes": takes,
        "gives": {"(result)": "awaitable" if inspect.iscoroutinefunction(function) else "value"},
    }
