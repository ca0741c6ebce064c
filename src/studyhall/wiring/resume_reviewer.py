from studyhall.accounts.service import DEFAULT_SCHOOL
from studyhall.llm import Caller
from studyhall.resumes.replies import StoredReplies
from studyhall.resumes.reviewer import Reviewer
from studyhall.wiring import Services


def build(services: Services) -> Reviewer:
    def memory_of(caller: Caller) -> StoredReplies:
        """Called only when a model is set, so a review by rules opens no database."""
        return StoredReplies(services.db, caller.tenant_id or services.accounts.school(DEFAULT_SCHOOL).id)

    return Reviewer(services.gateway, memory_of)
