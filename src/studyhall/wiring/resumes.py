from studyhall.resumes.agent import ResumeAgent
from studyhall.resumes.service import ResumeService
from studyhall.wiring import Services


def build(services: Services) -> ResumeService:
    return ResumeService(services.db, services.resume_reviewer)


def build_agent(services: Services) -> ResumeAgent:
    return ResumeAgent(services.resumes)
