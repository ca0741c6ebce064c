"""A model as the judge of a checklist's items. What it cites counts only where code finds the words."""

import asyncio
import hashlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from pydantic import BaseModel

from studyhall.core.messages import Message, translate
from studyhall.core.text import find_quote
from studyhall.llm import Caller, Gateway, Prompt
from studyhall.resumes.checklists import CHECKLISTS, Found
from studyhall.resumes.prompts import CHECKLIST, ChecklistReply, Citation
from studyhall.resumes.reading.identity import anonymous_lines
from studyhall.resumes.rules.depth import substantial
from studyhall.resumes.schemas import Dimension, Finding, Requirement, Resume

Reply = TypeVar("Reply", bound=BaseModel)


class Memory(Protocol):
    """The model's replies by the digest of what it was asked, so that a score never drifts."""

    def recall(self, digest: str) -> str | None: ...

    def keep(self, digest: str, reply: str) -> str:
        """Returns the reply that stands, which is the first if two were kept at once."""


@dataclass
class ModelJudge:
    """For one review. Every method may raise `ModelError`."""

    gateway: Gateway
    memory: Memory
    caller: Caller
    resume: Resume
    digests: list[str] = field(default_factory=list)

    async def ask(
        self,
        prompt: Prompt[Reply],
        output: type[Reply],
        variables: Mapping[str, object],
        check: Callable[[Reply], str | None] | None = None,
    ) -> Reply:
        variables = {**variables, "language": self.resume.language}
        asked = [self.gateway.model_for("grading"), *(turn.content for turn in prompt.render(variables))]
        digest = hashlib.sha256(repr(asked).encode()).hexdigest()
        if (kept := await asyncio.to_thread(self.memory.recall, digest)) is None:
            reply = await self.gateway.ask(
                prompt, variables, purpose="grading", caller=self.caller, check=check
            )
            kept = await asyncio.to_thread(self.memory.keep, digest, reply.model_dump_json())
        self.digests.append(digest)
        return output.model_validate_json(kept)

    async def items(self, dimension: Dimension, applicable: Collection[str]) -> dict[str, Found]:
        items = [item for item in CHECKLISTS[dimension] if item.by_model and item.name in applicable]
        asked = {item.name: translate(f"resumes.cite_{item.name}", "en") for item in items}
        cited = await self._cite(dimension, asked, anonymous_lines(self.resume))
        earning = {line.number for line in substantial(self.resume)}
        # A merit counts once in a line, and only in a line about work.
        return {
            item.name: Found(
                cited[item.name]
                if item.kind == "fault"
                else list({one.line: one for one in cited[item.name] if one.line in earning}.values())
            )
            for item in items
        }

    async def shown_skills(self, needs: Collection[Requirement]) -> dict[str, Finding]:
        """Requirements that a line shows in other words than the job's."""
        earning = {line.number for line in substantial(self.resume)}
        lines = {number: text for number, text in anonymous_lines(self.resume).items() if number in earning}
        asked = {need.name: " or ".join(need.skills) for need in needs}
        cited = await self._cite("tech_match", asked, lines)
        return {need.skills[0]: found[0] for need in needs if (found := cited[need.name])}

    async def _cite(
        self, dimension: Dimension, asked: Mapping[str, str], lines: Mapping[int, str]
    ) -> dict[str, list[Finding]]:
        if not (asked and lines):
            return {name: [] for name in asked}

        def check(reply: ChecklistReply) -> str | None:
            if missing := asked.keys() - {one.item for one in reply.items}:
                return f"These items are missing: {sorted(missing)}"
            citations = [citation for one in reply.items for citation in one.citations]
            invented = [citation.quote for citation in citations if not self._located(citation, lines)]
            return (
                f"These quotes are not in any one line: {invented}"
                if len(invented) > len(citations) / 3
                else None
            )

        # Without line numbers, the question is the same whatever personal details stood above.
        variables = {"dimension": dimension, "items": asked, "lines": list(lines.values())}
        reply = await self.ask(CHECKLIST, ChecklistReply, variables, check)
        located = {
            one.item: filter(None, (self._located(c, lines) for c in one.citations)) for one in reply.items
        }
        return {name: list({(one.line, one.quote): one for one in located[name]}.values()) for name in asked}

    def _located(self, citation: Citation, lines: Mapping[int, str]) -> Finding | None:
        for number, sent in lines.items():
            if len(citation.quote.strip()) > 1 and find_quote(citation.quote, sent):
                text = self.resume.line(number).text
                start, end = find_quote(citation.quote, text) or (0, len(text))
                note = Message("resumes.remark", {"text": citation.remark}) if citation.remark else None
                return Finding(line=number, quote=text[start:end], note=note)
        return None
