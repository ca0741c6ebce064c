"""A page's features as a reader thinks of them: what changes data, what shows it, and what does neither."""

from dataclasses import dataclass, field

from studyhall.codedocs.analysis.facts import Endpoint
from studyhall.codedocs.analysis.frontend.facts import LOAD, Feature, Request
from studyhall.codedocs.analysis.project import PageFacts


@dataclass
class Operation:
    """The controls that send the same requests."""

    features: list[Feature]
    requests: list[Request]
    """Those that it is for: not what fills its dialog, nor what reloads the list afterwards."""
    endpoints: list[Endpoint]
    supporting: list[Endpoint] = field(default_factory=list)

    @property
    def is_loading(self) -> bool:
        return self.features[0].label == LOAD

    @property
    def writes(self) -> list[str]:
        return sorted({table for endpoint in self.endpoints for table in endpoint.writes})

    @property
    def reads(self) -> list[str]:
        tables = {table for endpoint in (*self.endpoints, *self.supporting) for table in endpoint.reads}
        return sorted(tables.difference(self.writes))


@dataclass(frozen=True)
class Prose:
    """A model's words, once they have passed the checks."""

    purpose: str
    descriptions: dict[int, str]
    """By the operation's number."""


def operations(page: PageFacts) -> list[Operation]:
    """What the page loads comes first, with the controls that only load it again."""
    loads = [feature for feature in page.features if feature.label == LOAD]
    loaded = {_key(request): request for feature in loads for request in feature.requests}
    groups: dict[frozenset[str], Operation] = {}
    if loads:
        groups[frozenset()] = _operation(page, loads[0], list(loaded.values()))
        groups[frozenset()].features = loads
    for feature in page.features:
        if feature.requests and feature.label != LOAD:
            main = _main_requests(page, feature)
            keys = frozenset(map(_key, main))
            keys = (
                frozenset()
                if keys <= loaded.keys() and not any(_changes(page, one) for one in main)
                else keys
            )
            if keys in groups:
                groups[keys].features.append(feature)
            else:
                groups[keys] = _operation(page, feature, main)
    return list(groups.values())


def _key(request: Request) -> str:
    return request.endpoint or f"{request.method} {request.url}"


def _changes(page: PageFacts, request: Request) -> bool:
    endpoint = page.endpoint(request)
    return request.method != "GET" or bool(endpoint and endpoint.writes)


def _main_requests(page: PageFacts, feature: Feature) -> list[Request]:
    return [request for request in feature.requests if _changes(page, request)] or list(feature.requests)


def _operation(page: PageFacts, feature: Feature, main: list[Request]) -> Operation:
    others = (request for request in feature.requests if request not in main and not request.refresh)
    endpoints = {id(endpoint): endpoint for endpoint in map(page.endpoint, main) if endpoint}
    return Operation(
        [feature], main, list(endpoints.values()), list(filter(None, map(page.endpoint, others)))
    )
