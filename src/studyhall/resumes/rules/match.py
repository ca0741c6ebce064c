"""Technical match: each requirement is shown by a project, merely listed, or missing.

Only what is shown earns points, so adding names to a list can never raise the score. Nor can a full stack
line make up for saying little: each point about work backs only so much of the credit.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from studyhall.resumes import cues, requirements, skills
from studyhall.resumes.checklists import ENOUGH_POINTS, Found
from studyhall.resumes.reading.rows import FIELD
from studyhall.resumes.rules.depth import own_work, substantial
from studyhall.resumes.schemas import DIRECTIONS, Direction, Finding, Line, Requirement, Resume, Target

_LONGEST_STACK = 10
_UNBACKED_ALLOWED = 4

Uses = dict[str, Finding]


def showing_lines(resume: Resume) -> list[Line]:
    """Statements, and the title and one stack line of each entry that has a statement."""
    statements = substantial(resume)
    numbers = {line.number for line in statements}
    lines = list(statements)
    for entry in resume.entries:
        if points := numbers.intersection(entry.lines):
            own = [resume.line(number) for number in entry.lines]
            # Bare names tacked on after the last point are keywords, not the project's stack.
            stacks = [
                line
                for line in own
                if line.role == "stack" and (line.number < max(points) or FIELD.match(line.text))
            ]
            framing = stacks[:1] + [line for line in own if line.role == "title"]
            lines += [line for line in framing if len(skills.named(line.text)) <= _LONGEST_STACK]
    return lines


def shown(resume: Resume) -> Uses:
    return _uses(showing_lines(resume))


def listed(resume: Resume) -> Uses:
    return _uses(resume.having("text", "stack", "statement", "title"))


def nearest_direction(resume: Resume, target: Target) -> Direction:
    """The one chosen, else the one most like the job, else the one that the projects fit best."""
    if target.direction:
        return target.direction
    asked = {
        name
        for mention in skills.mentions(target.job)
        for name in (mention.skill.name, *mention.skill.implies)
    }
    known = asked or shown(resume).keys() or listed(resume).keys()

    def fit(direction: Direction) -> float:
        needs = [one for one in requirements.of_direction(direction) if one.need != "everyday"]
        weights = [3 if one.need == "required" else 1 for one in needs]
        met = sum(
            weight for one, weight in zip(needs, weights, strict=True) if not known.isdisjoint(one.skills)
        )
        return met / (sum(weights) + 10)  # so that a direction with few needs is not met by chance

    return max(DIRECTIONS, key=fit)


def statuses(resume: Resume, needs: Iterable[Requirement], evidence: Uses) -> tuple[Requirement, ...]:
    sources = (("shown", evidence), ("listed", listed(resume)))

    def settled(need: Requirement) -> Requirement:
        for status, uses in sources:
            if use := next(filter(None, map(uses.get, need.skills)), None):
                return need.model_copy(update={"status": status, "line": use.line, "quote": use.quote})
        return need

    return tuple(map(settled, needs))


def judge(resume: Resume, needs: Sequence[Requirement], evidence: Mapping[str, Finding]) -> dict[str, Found]:
    found, ceiling = {}, len(own_work(resume)) / ENOUGH_POINTS
    for level in ("required", "preferred"):
        if asked := [need for need in needs if need.need == level]:
            met = [Finding(line=need.line, quote=need.quote) for need in asked if need.status == "shown"]
            found[level] = Found(met, len(asked), ceiling)
    if found:
        claimed = _uses((line for line in resume.having("text") if line.section == "skills"), implied=False)
        unbacked = [
            use for name, use in claimed.items() if name not in evidence and name not in skills.EVERYDAY
        ]
        found["unbacked"] = Found(unbacked[_UNBACKED_ALLOWED:])
    return found


def _uses(lines: Iterable[Line], *, implied: bool = True) -> Uses:
    direct: Uses = {}
    indirect: Uses = {}
    for line in lines:
        for skill, start, end in _affirmed(line.text):
            use = direct.setdefault(skill.name, Finding(line=line.number, quote=line.text[start:end]))
            for name in skill.implies if implied else ():
                indirect.setdefault(name, use)
    return indirect | direct


def _affirmed(text: str) -> Iterator[skills.Mention]:
    for mention in skills.mentions(text):
        before = re.split(r"[,;，；。]|\. ", text[max(0, mention.start - 40) : mention.start])[-1]
        if not cues.has("denial", before):
            yield mention
