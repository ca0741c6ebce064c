"""Route parameter types."""

from collections.abc import Sequence
from typing import Annotated, Protocol

from fastapi import Depends

from studyhall.accounts.access import CurrentUser
from studyhall.core.actor import Actor
from studyhall.core.language import Language
from studyhall.resumes.service import ResumeService, Saved
from studyhall.web import service


class ClaimChecker(Protocol):
    def compare(self, actor: Actor, resume_text: str, language: Language) -> Sequence[object]:
        """What `projects/claims.html` shows of the student's own projects."""


Resumes = Annotated[ResumeService, service("resumes")]
OwnCode = Annotated[ClaimChecker, service("projects")]


def _own_review(review_id: str, user: CurrentUser, resumes: Resumes) -> Saved:
    return resumes.get(user, review_id)


OwnReview = Annotated[Saved, Depends(_own_review)]
