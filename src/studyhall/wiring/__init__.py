"""Builds the services, each once and on first use, for the server and the commands alike.

The service `exams` is built by `build` in `wiring/exams.py`. That module may also have `job_handlers`, the
kinds of job that the service runs, and `build_agent`, its agent for the orchestrator.
"""

import asyncio
from contextlib import ExitStack
from importlib import import_module
from threading import RLock
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, cast

from studyhall.core.settings import Settings
from studyhall.core.tracing import TraceSettings, exporting

if TYPE_CHECKING:
    from studyhall.accounts.logins import LoginService
    from studyhall.accounts.service import AccountService
    from studyhall.assistant.chat import Chat
    from studyhall.assistant.conversations import Conversations
    from studyhall.assistant.orchestrator import Orchestrator
    from studyhall.assistant.routing import Router
    from studyhall.courses.custody import CustodyService
    from studyhall.courses.service import CourseService
    from studyhall.db import Database
    from studyhall.encoder import Encoder
    from studyhall.evidence import Judge
    from studyhall.exams.code.grading import CodeGrader
    from studyhall.exams.intake import IntakeService
    from studyhall.exams.marking import MarkingService
    from studyhall.exams.service import ExamService
    from studyhall.exams.sittings import SittingService
    from studyhall.exams.tracks import Tracks
    from studyhall.insights.notebook import Notebook
    from studyhall.interviews.service import InterviewService
    from studyhall.jobs.service import Handler, JobService
    from studyhall.knowledge.gate import MaterialGate
    from studyhall.knowledge.material import MaterialService
    from studyhall.knowledge.service import KnowledgeService
    from studyhall.knowledge.uploads import UploadService
    from studyhall.llm import Gateway
    from studyhall.mcp_servers.http import Endpoint
    from studyhall.projects.service import ProjectService
    from studyhall.qa.graph import QaGraph
    from studyhall.qa.memory import Memories
    from studyhall.qa.pauses import Pauses
    from studyhall.qa.queue import QuestionQueue
    from studyhall.resumes.reviewer import Reviewer
    from studyhall.resumes.service import ResumeService
    from studyhall.sandbox import Sandbox
    from studyhall.usage.service import UsageService

Service = TypeVar("Service")


class Lazy(Generic[Service]):
    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, services: "Services", owner: type) -> Service:
        # Once built, it is in the instance's own attributes, and this method is no longer called.
        with services.building:
            if self._name not in vars(services):
                vars(services)[self._name] = import_module(f"{__name__}.{self._name}").build(services)
        return cast("Service", vars(services)[self._name])


class Services:
    db: Lazy["Database"] = Lazy()
    encoder: Lazy["Encoder | None"] = Lazy()
    gateway: Lazy["Gateway"] = Lazy()
    judge: Lazy["Judge"] = Lazy()
    sandbox: Lazy["Sandbox"] = Lazy()
    accounts: Lazy["AccountService"] = Lazy()
    logins: Lazy["LoginService"] = Lazy()
    courses: Lazy["CourseService"] = Lazy()
    custody: Lazy["CustodyService"] = Lazy()
    jobs: Lazy["JobService"] = Lazy()
    code_grader: Lazy["CodeGrader"] = Lazy()
    tracks: Lazy["Tracks"] = Lazy()
    exams: Lazy["ExamService"] = Lazy()
    sittings: Lazy["SittingService"] = Lazy()
    intake: Lazy["IntakeService"] = Lazy()
    marking: Lazy["MarkingService"] = Lazy()
    knowledge: Lazy["KnowledgeService"] = Lazy()
    material: Lazy["MaterialService"] = Lazy()
    material_gate: Lazy["MaterialGate"] = Lazy()
    uploads: Lazy["UploadService"] = Lazy()
    router: Lazy["Router"] = Lazy()
    resume_reviewer: Lazy["Reviewer"] = Lazy()
    resumes: Lazy["ResumeService"] = Lazy()
    interviews: Lazy["InterviewService"] = Lazy()
    projects: Lazy["ProjectService"] = Lazy()
    notebook: Lazy["Notebook"] = Lazy()
    usage: Lazy["UsageService"] = Lazy()
    qa: Lazy["QaGraph"] = Lazy()
    memories: Lazy["Memories"] = Lazy()
    pauses: Lazy["Pauses"] = Lazy()
    questions: Lazy["QuestionQueue"] = Lazy()
    orchestrator: Lazy["Orchestrator"] = Lazy()
    conversations: Lazy["Conversations"] = Lazy()
    chat: Lazy["Chat"] = Lazy()
    mcp: Lazy["dict[str, Endpoint]"] = Lazy()

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings()
        self.building = RLock()
        self.resources = ExitStack()
        """What must be closed with the services."""
        self.resources.enter_context(exporting(TraceSettings()))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.resources.close()

    async def get(self, name: str) -> Any:
        """A service, built without stalling the event loop."""
        return vars(self)[name] if name in vars(self) else await asyncio.to_thread(getattr, self, name)

    def job_handlers(self) -> dict[str, "Handler"]:
        handlers: dict[str, Handler] = {}
        for name, member in vars(Services).items():
            if isinstance(member, Lazy):
                module = import_module(f"{__name__}.{name}")
                handlers |= module.job_handlers(self) if hasattr(module, "job_handlers") else {}
        return handlers
