"""Step 4: which page belongs to which module. A person decides, in `modules.yaml`."""

import posixpath
import re
from collections import Counter
from fnmatch import fnmatchcase

import yaml

from studyhall.codedocs.analysis.project import PageFacts, file_name
from studyhall.codedocs.protocol.layout import MODULES, PROPOSAL
from studyhall.codedocs.protocol.ledger import MISSING, update_ledger
from studyhall.codedocs.protocol.step import Made, Step, Task
from studyhall.codedocs.protocol.workspace import Event, Workspace
from studyhall.core.errors import Refused
from studyhall.core.messages import Message

_SAYS_NOTHING = re.compile(r"api|v\d+|rest|\{.*\}|controllers?|web|routes?|routers?|views?|src|app")


def _stems(workspace: Workspace) -> tuple[list[str], list[str]]:
    """Of the pages that have a requirements document, and of those that should have one."""
    layout = workspace.layout
    documented = workspace.stems(layout.requirements)
    known = map(layout.features.stem, workspace.folder.matching(layout.features.pattern))
    return documented, sorted({*known, *documented})


def _ensure_modules(workspace: Workspace) -> None:
    folder = workspace.folder
    stems = _stems(workspace)[1]
    if folder.text(MODULES).strip():
        return
    proposal = (folder.text(PROPOSAL).strip() and folder.text(PROPOSAL)) or _propose(workspace, stems)
    if not workspace.accept(proposal):
        folder.write(PROPOSAL, proposal)
        raise Refused("codedocs.decide_modules", proposal=str(folder.locate(PROPOSAL)))
    folder.write(MODULES, proposal)
    folder.remove(PROPOSAL)
    workspace.report(Event("classify", MODULES, "written"))


def _propose(workspace: Workspace, stems: list[str]) -> str:
    pages = workspace.readable_pages()
    apps = {page.app for page in pages.values() if page.kind == "page"}
    menus = {(page.app, _area(page)): page.menu[0] for page in pages.values() if page.menu and _area(page)}
    sizes = Counter((page.kind, page.app, _area(page)) for page in pages.values())

    def module(page: PageFacts) -> str:
        area = _area(page)
        if page.kind == "api":
            several = sizes["api", "", area] > 4 or not apps
            return workspace.say("api_module", area=area if several else "") if apps else area or page.title
        name = page.menu[0] if page.menu else menus.get((page.app, area))
        name = name or (area if sizes["page", page.app, area] > 1 else "") or workspace.say("general_module")
        return (
            f"{posixpath.basename(page.app.rstrip('/'))} {name}" if len(apps) > 1 and not page.menu else name
        )

    modules: dict[str, list[str]] = {}
    for stem in stems:
        name = module(pages[stem]) if stem in pages else workspace.say("general_module")
        modules.setdefault(file_name(name), []).append(stem)
    listing = yaml.safe_dump({"modules": modules}, allow_unicode=True, width=1000)
    return workspace.say("modules_comment") + listing


def _area(page: PageFacts) -> str:
    """The first telling part of its route, or else its package."""
    parts = [*page.route.split("/"), *reversed(page.file.split("/")[:-1] if page.kind == "api" else [])]
    return next((part for part in parts if part and not _SAYS_NOTHING.fullmatch(part)), "")


def _read_modules(workspace: Workspace) -> dict[str, list[str]]:
    try:
        data = yaml.load(workspace.folder.text(MODULES), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except yaml.YAMLError as error:
        raise Refused("codedocs.bad_modules", cause=" ".join(str(error).split())) from None
    modules = data.get("modules", data) if isinstance(data, dict) else None
    if not isinstance(modules, dict):
        raise Refused("codedocs.modules_shape")
    named: dict[str, list[str]] = {}
    spellings: dict[str, str] = {}  # some file systems do not tell letter case apart
    for name, patterns in modules.items():
        listing = patterns if isinstance(patterns, list) else [patterns]
        if not all(isinstance(pattern, str) for pattern in listing):
            raise Refused("codedocs.modules_shape")
        named.setdefault(spellings.setdefault(file_name(name).casefold(), file_name(name)), []).extend(
            listing
        )
    return named


def _plan(workspace: Workspace) -> list[Task]:
    layout = workspace.layout
    documented, stems = _stems(workspace)

    def make() -> Made:
        lists = {}
        present = set(documented)
        for module, members in _assign(workspace, stems).items():
            names = (
                ("" if stem in present else MISSING) + stem + layout.requirements.suffix for stem in members
            )
            lists[layout.lists.path(module)] = "\n".join(names) + "\n"
        return Made(lists)

    inputs = (MODULES, *map(layout.requirements.path, documented))
    return [Task("all", inputs, (layout.lists.pattern,), make, "\n".join(stems))]


def _assign(workspace: Workspace, stems: list[str]) -> dict[str, list[str]]:
    """A page that is named beats a pattern, and the first pattern beats later ones."""
    left = dict.fromkeys(stems)
    entries = [
        (module, entry) for module, listing in _read_modules(workspace).items() for entry in listing if entry
    ]
    modules: dict[str, list[str]] = {}
    for module, entry in sorted(entries, key=lambda pair: "*" in pair[1]):
        name = workspace.layout.requirements.stem(entry)
        matches = (
            [stem for stem in left if fnmatchcase(stem, name)] if "*" in name else [name] * (name in left)
        )
        if not matches:
            workspace.report(
                Event("classify", MODULES, "note", Message("codedocs.no_such_page", {"name": entry}))
            )
        for stem in matches:
            modules.setdefault(module, []).append(stem)
            del left[stem]
    if left:
        module = workspace.say("unsorted_module")
        modules.setdefault(module, []).extend(left)
        message = Message("codedocs.unsorted_pages", {"module": module, "pages": ", ".join(left)})
        workspace.report(Event("classify", MODULES, "note", message))
    return modules


def _check(workspace: Workspace, path: str, content: str) -> Message | None:
    names = [line.strip() for line in content.splitlines() if line.strip()]
    documents = (f"business/{posixpath.basename(name)}" for name in names if not name.startswith("#"))
    sound = names and all(workspace.folder.locate(document).is_file() for document in documents)
    return None if sound else Message("codedocs.not_a_list")


STEP = Step(
    "classify", _plan, _check, _ensure_modules, lambda workspace: update_ledger(workspace, "classify")
)
