from studyhall.core.actor import Actor
from studyhall.core.language import Language
from studyhall.interviews.agent import InterviewAgent
from studyhall.interviews.graph import Interviewer
from studyhall.interviews.schemas import Background
from studyhall.interviews.service import InterviewService
from studyhall.llm import Caller
from studyhall.wiring import Services


def build(services: Services) -> InterviewService:
    def interviewer(caller: Caller) -> Interviewer:
        return Interviewer(services.judge, services.gateway, caller)

    def read_resume(actor: Actor, review_id: str, language: Language) -> Background:
        return Background.model_validate(
            services.resumes.brief(actor, review_id, language), from_attributes=True
        )

    return InterviewService(
        services.db, interviewer, read_resume, services.projects.questions, services.notebook.weaknesses
    )


def build_agent(services: Services) -> InterviewAgent:
    return InterviewAgent(services.interviews)
