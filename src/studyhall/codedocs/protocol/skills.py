"""A step's contract as a `SKILL.md`, for a coding agent or a person who replaces the step."""

import json

from studyhall.codedocs.protocol.layout import FACTS, LAYOUTS, MARKER, MODULES, VIEW
from studyhall.core.language import Language
from studyhall.core.messages import translate


def skill(step: str, language: Language) -> str:
    layout = LAYOUTS[language]
    features, chains, requirements = (
        kind.path("STEM") for kind in (layout.features, layout.chains, layout.requirements)
    )
    lists, modules = layout.lists.path("MODULE"), layout.modules.path("MODULE")
    reads, writes = {
        "features": (["$CODEDOCS_REPO"], [FACTS, features]),
        "chains": ([features], [chains]),
        "requirements": ([chains, features], [requirements]),
        "classify": ([requirements, MODULES], [lists]),
        "merge": ([lists, requirements], [modules]),
        "index": ([modules], [layout.index]),
        "dictionary": (["$CODEDOCS_REPO", features], [layout.dictionary]),
        "view": ([FACTS, features, lists], [VIEW]),
    }[step]
    job = translate(f"codedocs.skill_{step}", language)
    body = translate(
        "codedocs.skill",
        language,
        job=job,
        reads="\n".join(f"- `{path}`" for path in reads),
        writes="\n".join(f"- `{path}`" for path in writes),
        marker=MARKER + writes[-1].rpartition("/")[2],
        step=step,
        lang=language,
    )
    description = json.dumps(job.partition("\n")[0], ensure_ascii=False)
    return f"---\nname: codedocs-{step}\ndescription: {description}\n---\n\n# codedocs-{step}\n\n{body}"
