"""Step 7: the tables. A draft comes from the source alone; the final one adds the features that use each."""

import re
from collections.abc import Iterator
from functools import partial

from studyhall.codedocs.analysis.facts import Column, Table
from studyhall.codedocs.analysis.project import PageFacts
from studyhall.codedocs.prose import bullets, code, document, feature_name, grid
from studyhall.codedocs.protocol.step import Made, Step, Task
from studyhall.codedocs.protocol.workspace import Workspace
from studyhall.core.display import plain

Uses = dict[tuple[str, str], dict[str, dict[str, None]]]
"""By table and `reads` or `writes`: a link to each page, and the names of its features."""


def _plan(workspace: Workspace, *, draft: bool = False) -> list[Task]:
    layout, folder = workspace.layout, workspace.folder
    refined = not draft and bool(folder.matching(layout.requirements.pattern))
    inputs = tuple(folder.matching(layout.features.pattern)) if refined else ()

    def make() -> Made:
        tables = (
            workspace.backend().tables or workspace.project().backend.tables
        )  # the latter refuses an unknown stack
        uses = _uses(workspace, workspace.readable_pages()) if refined else None
        return Made({layout.dictionary: document(_blocks(workspace, tables, uses))})

    return [Task("all", inputs, (layout.dictionary,), make, workspace.source_digest)]


def _uses(workspace: Workspace, pages: dict[str, PageFacts]) -> Uses:
    uses: Uses = {}
    for stem, page in pages.items():
        link = f"[{plain(page.title)}]({workspace.layout.requirements.path(stem)})"
        for feature in page.features:
            for endpoint in filter(None, (page.endpoint(one) for one in feature.requests if not one.refresh)):
                for table in (*endpoint.reads, *endpoint.writes):
                    way = "writes" if table in endpoint.writes else "reads"
                    uses.setdefault((table, way), {}).setdefault(link, {})[
                        plain(feature_name(workspace, feature))
                    ] = None
    return uses


def _blocks(workspace: Workspace, tables: tuple[Table, ...], uses: Uses | None) -> Iterator[str]:
    say = workspace.say
    yield "# " + say("dictionary_title")
    if not tables:
        yield say("no_tables")
        return
    yield say("dictionary_intro", count=len(tables), columns=sum(len(table.columns) for table in tables))
    if uses is None:
        yield "> " + say("dictionary_draft")
    yield grid(
        (say("head_table"), say("head_comment"), say("head_columns")),
        (
            (f"[{code(t.name)}](#{_word(t.name).lower()})", plain(t.comment), str(len(t.columns)))
            for t in tables
        ),
    )
    yield "## " + say("er_title")
    yield say("er_intro")
    yield "```mermaid\nerDiagram\n" + "\n".join(f"  {line}" for line in _diagram(tables)) + "\n```"
    for table in tables:
        yield from _table(workspace, table, uses)


def _table(workspace: Workspace, table: Table, uses: Uses | None) -> Iterator[str]:
    say = workspace.say
    yield f"## {plain(table.name)}"
    yield f"{plain(table.comment)} {say('declared_at', place=code(f'{table.file}:{table.line}'))}".strip()
    targets = {column: relation for relation in table.relations for column in relation.columns}
    rows = []
    for column in table.columns:
        keys = [say("primary_key")] * column.primary_key + [say("unique")] * column.unique
        if relation := targets.get(column.name):
            keys.append(
                f"→ {code(relation.table)}"
                + (f" ON DELETE {plain(relation.on_delete)}" if relation.on_delete else "")
            )
        required = "" if column.nullable else say("yes")
        default = code(column.default) if column.default else ""
        rows.append(
            (
                code(column.name),
                plain(column.type),
                ", ".join(keys),
                required,
                default,
                _meaning(workspace, column),
            )
        )
    yield grid(
        [say(f"head_{name}") for name in ("column", "type", "key", "required", "default", "comment")], rows
    )
    yield bullets(say("unique_together", columns=", ".join(map(code, key))) for key in table.unique_keys)
    if uses is None:
        return
    for way in ("writes", "reads"):
        if pages := uses.get((table.name, way)):
            yield say(f"table_{way}")
            yield bullets(f"{link}{say('colon')}{say('comma').join(names)}" for link, names in pages.items())
    if (table.name, "writes") not in uses and (table.name, "reads") not in uses:
        yield say("table_unused")


def _meaning(workspace: Workspace, column: Column) -> str:
    choices = workspace.say("comma").join(
        f"{code(one.value)} {plain(one.label)}".strip() for one in column.choices
    )
    return f"{plain(column.comment)} {workspace.say('choices', choices=choices) if choices else ''}".strip()


def _diagram(tables: tuple[Table, ...]) -> Iterator[str]:
    """Many schemas declare no foreign key. A column named as one other table's key is drawn dotted."""
    owners: dict[str, list[str]] = {}
    for table in tables:
        keys = [column.name for column in table.columns if column.primary_key]
        if len(keys) == 1:
            own = f"{table.name.split('_', 1)[-1]}_id" if keys[0].lower() == "id" else keys[0]
            owners.setdefault(own.lower(), []).append(table.name)
    for table in tables:
        declared = {column for relation in table.relations for column in relation.columns}
        yield f"{_entity(table.name)} {{"
        for column in table.columns:
            if column.primary_key or column.name in declared:
                kind = _word(column.type.partition("(")[0]) or "unknown"
                yield f"  {kind} {_word(column.name)} {'PK' if column.primary_key else 'FK'}"
        yield "}"
        for relation in table.relations:
            label = _word("_".join(relation.columns))
            yield f'{_entity(relation.table)} ||--o{{ {_entity(table.name)} : "{label}"'
        for column in table.columns:
            named = owners.get(column.name.lower(), [])
            if len(named) == 1 and named[0] != table.name and column.name not in declared:
                yield f'{_entity(named[0])} ||..o{{ {_entity(table.name)} : "{_word(column.name)}"'


def _word(name: str) -> str:
    """Mermaid takes a leading digit for a number, and PK, FK and UK for the marks of a key."""
    return re.sub(r"(?i)^(?=\d|[pfu]k(?![a-z0-9_]))", "_", re.sub(r"\W", "_", name.strip()))


def _entity(name: str) -> str:
    """Quoted, since a table may be called `class` or `style`, which are words of Mermaid's."""
    return '"' + re.sub(r"\W", "_", name.strip()) + '"'


STEP = Step("dictionary", _plan)
DRAFT = Step("dictionary", partial(_plan, draft=True))
