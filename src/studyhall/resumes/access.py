"""Route parameter types."""

from typing import Annotated

from fastapi import Depends

from studyhall.accounts.access import CurrentUser
from studyhall.resumes.service import ResumeService, Saved
from studyhall.web import service

Resumes = Annotated[ResumeService, service("resumes")]


def _own_review(review_id: str, user: CurrentUser, resumes: Resumes) -> Saved:
    return resumes.get(user, review_id)


OwnReview = Annotated[Saved, Depends(_own_review)]
