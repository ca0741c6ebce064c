"""Step 5: one document for each module, from its pages' requirements as they now stand."""

import re
from collections.abc import Iterator
from functools import partial

from studyhall.codedocs.prose import bullets, code, document, grid
from studyhall.codedocs.protocol.ledger import listed, read_ledger, update_ledger
from studyhall.codedocs.protocol.step import Made, Step, Task, has_heading
from studyhall.codedocs.protocol.workspace import Workspace
from studyhall.core.display import plain
from studyhall.core.errors import Refused
from studyhall.core.messages import Message

_HEADING_OR_FENCE = re.compile(r"^```.*?^```|^(#{1,5} )", re.MULTILINE | re.DOTALL)
_TABLE_ROW = re.compile(r"^\| (.*?`[^`]+`.*?) \|(.*?)(?<!\\)\|", re.MULTILINE)


def _cross_check(workspace: Workspace) -> None:
    """The ledger, the lists and the documents must tell the same story."""
    layout = workspace.layout
    lists = {module: listed(workspace, module) for module in workspace.stems(layout.lists)}
    ledger = read_ledger(workspace).modules
    if absent := sorted(ledger.keys() - lists.keys()):
        raise workspace.missing(layout.lists.path(absent[0]))
    for module, (present, missing) in lists.items():
        counted = ledger[module].total if module in ledger else 0
        if counted != len(present) + len(missing):
            raise Refused(
                "codedocs.ledger_differs", module=module, counted=counted, listed=len(present) + len(missing)
            )
    sorted_pages = {stem for present, _ in lists.values() for stem in present}
    if strays := [stem for stem in workspace.stems(layout.requirements) if stem not in sorted_pages]:
        raise Refused("codedocs.in_no_list", path=layout.requirements.path(strays[0]))


def _plan(workspace: Workspace) -> list[Task]:
    layout = workspace.layout
    return [
        Task(
            module,
            (layout.lists.path(module), *map(layout.requirements.path, listed(workspace, module)[0])),
            (layout.modules.path(module),),
            partial(_make, workspace, module),
        )
        for module in workspace.stems(layout.lists)
    ]


def _make(workspace: Workspace, module: str) -> Made:
    present, missing = listed(workspace, module)
    if not present:
        raise workspace.missing(workspace.layout.requirements.path(missing[0] if missing else "*"))
    pages = {stem: workspace.folder.text(workspace.layout.requirements.path(stem)) for stem in present}
    return Made({workspace.layout.modules.path(module): document(_blocks(workspace, module, pages, missing))})


def _blocks(workspace: Workspace, module: str, pages: dict[str, str], missing: list[str]) -> Iterator[str]:
    say = workspace.say
    titles = {stem: _title(workspace, stem, text) for stem, text in pages.items()}
    yield "# " + say("module_title", module=plain(module))
    yield say("module_summary", count=len(pages), pages=say("comma").join(titles.values()))
    if missing:
        yield "> " + say("module_incomplete", pages=say("comma").join(map(code, missing)))
    yield grid(
        (say("head_page"), say("purpose")),
        (
            (
                f"[{titles[stem]}](../{workspace.layout.requirements.path(stem)})",
                _section(text, say("purpose")).partition("\n")[0],
            )
            for stem, text in pages.items()
        ),
    )
    changed_by: dict[str, list[str]] = {}
    for stem, text in pages.items():
        for table, features in _TABLE_ROW.findall(_section(text, say("data"))):
            if features.strip(" —"):
                changed_by.setdefault(table, []).append(titles[stem])
    if changed_by:
        rows = ((table, say("comma").join(names)) for table, names in changed_by.items())
        yield say("module_data")
        yield grid((say("head_table"), say("head_changed_on")), rows)
    warnings = [
        f"{titles[stem]}{say('colon')}{line[2:]}"
        for stem, text in pages.items()
        for line in _section(text, say("cautions")).splitlines()
        if line.startswith("- ")
    ]
    if warnings:
        yield say("module_cautions")
        yield bullets(warnings)
    for stem, text in pages.items():
        body = re.sub(r"\A\s*# .*\n", "", text).strip()
        yield f"## {titles[stem]}"
        yield _HEADING_OR_FENCE.sub(lambda found: "#" + found[0] if found[1] else found[0], body)


def _title(workspace: Workspace, stem: str, text: str) -> str:
    heading = re.search(r"^# (.+)", text, re.MULTILINE)
    return heading[1].removesuffix(workspace.say("requirements_title", title="")) if heading else plain(stem)


def _section(text: str, heading: str) -> str:
    return text.partition(f"\n## {heading}\n")[2].partition("\n## ")[0].strip()


def _check(workspace: Workspace, path: str, content: str) -> Message | None:
    present, _ = listed(workspace, workspace.layout.modules.stem(path))
    if left_out := [stem for stem in present if stem not in content]:
        return Message("codedocs.left_out", {"names": ", ".join(left_out)})
    return has_heading(workspace, path, content)


STEP = Step("merge", _plan, _check, _cross_check, lambda workspace: update_ledger(workspace, "merge"))
