"""YAML in which every value stays the text that was typed: `no`, `010`, `1.10` and `None` are answers."""

import re
from typing import Any

import yaml

from studyhall.core.errors import Refused, TooLarge

MAX_VALUES = 500_000


class FlowList(list[Any]):
    """A list that remembers how it was typed, since `expect: [1, 2]` means the text `[1, 2]`."""

    source: str | None = None


class FlowDict(dict[str, Any]):
    source: str | None = None


def parse_yaml(name: str, text: str) -> Any:
    # Indentation pasted from a page or typed in a Chinese input method is not made of plain spaces.
    text = re.sub(
        r"(?m)^[ \xa0\u3000]+", lambda indent: indent[0].replace("\xa0", " ").replace("\u3000", "  "), text
    )
    text = re.sub(r"(?m)^( *-)\xa0", r"\1 ", text)
    text = re.sub(r"(?m)^([ -]*\w+:)\xa0", r"\1 ", text)
    try:
        root = yaml.compose(text, yaml.BaseLoader)
        return None if root is None else _Builder(name, text).build(root)
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if "simple key" in (error.context or "") else error.problem_mark
        raise _syntax_error(name, text, mark.line if mark else 0) from error
    except yaml.reader.ReaderError as error:
        raise _syntax_error(name, text, text.count("\n", 0, error.position)) from error
    except RecursionError as error:
        raise TooLarge("exams.paper_too_large", name=name) from error


def _syntax_error(name: str, text: str, index: int) -> Refused:
    lines = text.split("\n")
    index = min(index, len(lines) - 1)
    line = lines[index]
    if re.match(r" *\t", line):
        key = "exams.paper_yaml_tab"
    elif re.match(r"[\s-]*\w+：", line):
        key = "exams.paper_yaml_colon"
    else:
        key = "exams.paper_yaml"
    return Refused(key, name=name, line=index + 1, text=line.strip()[:60])


class _Builder:
    def __init__(self, name: str, text: str) -> None:
        self.name, self.text, self.values = name, text, 0

    def build(self, node: yaml.Node) -> Any:
        self.values += 1
        if self.values > MAX_VALUES:  # aliases of aliases multiply
            raise TooLarge("exams.paper_too_large", name=self.name)
        if isinstance(node, yaml.SequenceNode):
            built: FlowList | FlowDict = FlowList(self.build(item) for item in node.value)
        elif isinstance(node, yaml.MappingNode):
            built = self._mapping(node)
        else:
            return node.value
        if node.flow_style:
            built.source = self.text[node.start_mark.index : node.end_mark.index]
        return built

    def _mapping(self, node: yaml.MappingNode) -> FlowDict:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key_node, value_node in node.value:
            key, value = str(self.build(key_node)), self.build(value_node)
            if key == "<<" and isinstance(value, dict):
                merged |= value
            elif key in own:
                line = key_node.start_mark.line + 1
                raise Refused("exams.paper_yaml_repeat", name=self.name, line=line, key=key)
            else:
                own[key] = value
        return FlowDict(merged | own)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        # Loading turns wide and no-break layout into spaces, unless it is escaped.
        escaped = re.search(r"\n *[\xa0\u3000]|^ *[\xa0\u3000]|[:-]\xa0|[\x85\u2028\u2029]", data)
        return self.represent_scalar(
            "tag:yaml.org,2002:str", data, '"' if escaped else "|" if "\n" in data else None
        )


_Dumper.add_representer(str, _Dumper.represent_str)


def dump_yaml(data: object) -> str:
    return yaml.dump(data, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=1_000_000)
