"""Drafted rubrics as the editor and the API get them."""

from typing import Self

from pydantic import BaseModel

from studyhall.core.language import Language
from studyhall.core.messages import translate
from studyhall.exams.kinds.short import RubricPoint
from studyhall.exams.rubrics.service import RubricDraft
from studyhall.exams.tables import RubricState


class RubricDraftView(BaseModel):
    id: str
    state: RubricState
    text: str
    reference: str
    rubric: list[RubricPoint]
    """Empty unless it is ready."""
    caution: str | None
    error: str | None

    @classmethod
    def of(cls, draft: RubricDraft, language: Language, **more: str) -> Self:
        is_unfounded = draft.rubric and not draft.reference
        return cls(
            id=draft.id,
            state=draft.state,
            text=draft.text,
            reference=draft.reference,
            rubric=draft.rubric,
            caution=translate("exams.rubric_unfounded", language) if is_unfounded else None,
            error=draft.failure.render(language) if draft.failure else None,
            **more,
        )


class AskedRubric(RubricDraftView):
    job_id: str


class OfferedRubric(RubricDraftView):
    question_id: str


def offered(drafts: dict[str, RubricDraft], language: Language) -> list[OfferedRubric]:
    return [OfferedRubric.of(draft, language, question_id=number) for number, draft in drafts.items()]
