from studyhall.exams.agent import ExamAgent
from studyhall.exams.service import ExamService
from studyhall.exams.store import GRADING_JOB
from studyhall.jobs.service import Handler
from studyhall.wiring import Services


def build(services: Services) -> ExamService:
    return ExamService(services.db, services.courses, services.jobs, services.code_grader)


def job_handlers(services: Services) -> dict[str, Handler]:
    from studyhall.exams.runs import GradingRuns  # LangGraph is slow to import, and `ask` needs none of it

    return {GRADING_JOB: GradingRuns(services.db, services.jobs, services.courses, services.tracks).run}


def build_agent(services: Services) -> ExamAgent:
    return ExamAgent(services.db, services.courses, services.exams, services.sittings, services.intake)
