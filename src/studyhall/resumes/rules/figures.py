"""Quantification: whether work is measured."""

from studyhall.resumes import cues
from studyhall.resumes.checklists import ENOUGH_POINTS, Found
from studyhall.resumes.reading.dates import without_dates
from studyhall.resumes.rules.depth import substantial
from studyhall.resumes.rules.finding import each_use, lines_where
from studyhall.resumes.rules.measures import has_figure, states_change
from studyhall.resumes.schemas import Resume


def judge(resume: Resume) -> dict[str, Found]:
    statements = resume.having("statement")
    worked = (
        line
        for line in substantial(resume)
        if any(cues.has(c, line.text) for c in ("action", "outcome", "scale"))
    )
    measured = [line for line in worked if has_figure(line.text)]
    found = {
        "figures": Found(lines_where(measured, bool).findings, max(len(statements), ENOUGH_POINTS)),
        "change": lines_where(measured, states_change),
        "scale": lines_where(measured, lambda text: cues.has("scale", without_dates(text))),
    }
    if statements:
        found["vague"] = each_use("vague", [line for line in statements if line not in measured])
    return found
