"""`studyhall resume`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from studyhall.cli.console import (
    DEFAULT_TENANT,
    JsonOption,
    Refusals,
    TenantOption,
    emit,
    language,
    open_services,
    say,
    score_bar,
)

if TYPE_CHECKING:
    from studyhall.resumes.review import Review
    from studyhall.resumes.schemas import Target

app = typer.Typer()

_ISSUES_SHOWN = 8


@app.command("resume")
def review_resumes(
    files: Annotated[
        list[Path], typer.Argument(help="PDF, DOCX, Markdown or text; or a folder or zip of them.")
    ],
    job: Annotated[Path | None, typer.Option(help="A file with the job description.")] = None,
    direction: Annotated[
        str | None, typer.Option(help="Without a job: java, python, frontend, data, llm...")
    ] = None,
    tenant: TenantOption = DEFAULT_TENANT,
    as_json: JsonOption = False,
) -> None:
    """Review resumes on six dimensions, and say what to mend first."""
    import asyncio

    from studyhall.documents import collect
    from studyhall.llm import Caller

    target, refusals = _target(job, direction), Refusals()
    with open_services() as services:
        caller = Caller(services.accounts.school(tenant).id, agent="resume")
        weights = services.resumes.weights(caller.tenant_id or "")
        for entry in collect(files):
            with refusals.caught():
                work = services.resume_reviewer.review_file(entry.path, entry.read(), target, caller, weights)
                review = asyncio.run(work)
                if as_json:
                    emit(review.as_json(language()))
                else:
                    _print(review)
    refusals.finish()


def _target(job: Path | None, direction: str | None) -> "Target":
    from studyhall.documents import DOCUMENT_SUFFIXES, decode_text, read_document
    from studyhall.resumes.schemas import DIRECTIONS, Target

    chosen = next((name for name in DIRECTIONS if name == (direction or "").lower()), None)
    if direction and not chosen:
        raise typer.BadParameter(say("resumes.bad_direction", known=", ".join(DIRECTIONS)))
    if job is None:
        return Target(direction=chosen)
    as_typed = job.suffix.lower() not in DOCUMENT_SUFFIXES - {".md", ".txt"}
    text = (
        decode_text(job.name, job.read_bytes())
        if as_typed
        else read_document(job.name, job.read_bytes()).text
    )
    return Target(job=text, direction=chosen)


def _print(review: "Review") -> None:
    print(f"{review.source}  {review.weighted_score:g}/100  ({say(f'resumes.by_{review.judged_by}')})")
    print(review.overview(language()))
    for name, assessment in review.assessments.items():
        cause = f"  {assessment.cause.render(language())}" if assessment.cause else ""
        print(f"  {score_bar(assessment.score)} {say(f'resumes.{name}')}{cause}")
    for flag in review.resume.flags:
        print(f"! {say(f'resumes.flag_{flag}')}")
    for number, issue in enumerate(review.issues[:_ISSUES_SHOWN], 1):
        print(f"\n{number}. +{issue.gain:g}  {review.resume.line(issue.line).shown if issue.line else ''}")
        for point in issue.points:
            print(f"   - {point.advice.render(language())}")
        if issue.rewrite:
            print(f"   → {issue.rewrite}")
    if (rest := len(review.issues) - _ISSUES_SHOWN) > 0:
        print("\n" + say("resumes.more_in_json", count=rest))
    print()
