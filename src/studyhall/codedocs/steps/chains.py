"""Step 2: a diagram of each feature's way from the control to the tables."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial

from studyhall.codedocs.analysis.facts import Endpoint
from studyhall.codedocs.analysis.frontend.facts import Feature, Request
from studyhall.codedocs.analysis.project import PageFacts
from studyhall.codedocs.prose import bullets, code, document, feature_name
from studyhall.codedocs.protocol.step import Made, Step, Task, has_heading
from studyhall.codedocs.protocol.workspace import Workspace
from studyhall.core.display import plain
from studyhall.core.messages import Message

_SHAPES = {"control": "([{}])", "endpoint": "{{{{{}}}}}", "table": "[({})]", "query": "[/{}/]"}


def _plan(workspace: Workspace) -> list[Task]:
    layout = workspace.layout
    return [
        Task(
            stem, (layout.features.path(stem),), (layout.chains.path(stem),), partial(_make, workspace, stem)
        )
        for stem in workspace.stems(layout.features)
    ]


def _make(workspace: Workspace, stem: str) -> Made:
    return Made({workspace.layout.chains.path(stem): document(_blocks(workspace, workspace.page(stem)))})


def _blocks(workspace: Workspace, page: PageFacts) -> Iterator[str]:
    say = workspace.say
    yield "# " + say("chains_title", title=plain(page.title))
    yield say("chains_intro", file=code(page.file))
    sending = [feature for feature in page.features if feature.requests]
    for number, feature in enumerate(sending, 1):
        name = f"{number}. {plain(feature_name(workspace, feature))}"
        yield f"## {name}"
        diagram = _Diagram(workspace)
        diagram.add_feature(page, feature)
        yield diagram.mermaid()
        yield bullets(diagram.places)
    if not sending:
        yield say("no_requests")
    yield "## " + say("unresolved")
    gaps = (
        f"{code(f'{gap.file}:{gap.line}')} {plain(gap.reason.render(workspace.language))}"
        for gap in page.unresolved
    )
    yield bullets(gaps) or say("all_resolved")


class _Diagram:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._nodes: dict[tuple[str, str, str, int], str] = {}
        self._lines: dict[str, None] = {}
        self.places: list[str] = []

    def mermaid(self) -> str:
        return "```mermaid\nflowchart LR\n" + "\n".join(f"  {line}" for line in self._lines) + "\n```"

    def add_feature(self, page: PageFacts, feature: Feature) -> None:
        start = None
        if page.kind == "page":
            start = self._node("control", feature_name(self._workspace, feature), feature.file, feature.line)
        for request in feature.requests:
            previous = start
            finisher = next((one for one in feature.finished_by if request in one.requests), None)
            if finisher:
                previous = self._follow(
                    previous, self._node("control", finisher.label, finisher.file, finisher.line)
                )
            self._add_request(page, request, previous)

    def _add_request(self, page: PageFacts, request: Request, previous: str | None) -> None:
        for hop in request.hops[:-1]:
            previous = self._follow(previous, self._node("handler", hop.name, hop.file, hop.line))
        for hop in request.hops[-1:]:
            previous = self._follow(
                previous, self._node("call", f"{request.method} {request.url}", hop.file, hop.line)
            )
        if endpoint := page.endpoint(request):
            entry = self._node("endpoint", request.endpoint or "", endpoint.file, endpoint.line)
            self._follow(previous, entry)
            if not request.refresh:  # the page's own loading shows the rest
                self._add_hops(endpoint, entry)
        else:
            self._lines[f'{previous} -.-> unknown["{self._workspace.say("unresolved")}"]'] = None

    def _add_hops(self, endpoint: Endpoint, entry: str) -> None:
        say = self._workspace.say
        nodes = [entry, *(self._node(hop.kind, hop.name, hop.file, hop.line) for hop in endpoint.hops[1:])]
        for node, hop in zip(nodes, endpoint.hops, strict=False):
            for index in hop.calls:
                target, arrow = endpoint.hops[index], "-->"
                if target.kind == "table":
                    writes = target.name in hop.writes
                    arrow = f"==>|{say('writes')}|" if writes else f"-->|{say('reads')}|"
                self._lines[f"{node} {arrow} {nodes[index]}"] = None

    def _follow(self, previous: str | None, node: str) -> str:
        if previous and previous != node:
            self._lines[f"{previous} --> {node}"] = None
        return node

    def _node(self, kind: str, name: str, file: str, line: int) -> str:
        key = (kind, name, file, line)
        if key not in self._nodes:
            node = self._nodes[key] = f"n{len(self._nodes)}"
            place = f"<br/>{_quoted(posixpath.basename(file))}:{line}" if file else ""
            self._lines[node + _SHAPES.get(kind, "[{}]").format(f'"{_quoted(name)}{place}"')] = None
            where = code(f"{file}:{line}") if file else ""
            self.places.append(f"{self._workspace.say(f'hop_{kind}')} {code(name)} {where}".strip())
        return self._nodes[key]


def _quoted(text: str) -> str:
    return re.sub(r'["<>#&`%$\\]', lambda mark: f"#{ord(mark[0])};", " ".join(text.split()))


def _check(workspace: Workspace, path: str, content: str) -> Message | None:
    page = workspace.page(workspace.layout.chains.stem(path))
    if "```mermaid" not in content and any(feature.requests for feature in page.features):
        return Message("codedocs.no_diagram")
    return has_heading(workspace, path, content)


STEP = Step("chains", _plan, _check)
