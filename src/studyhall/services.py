"""Every service, built once and on first use, for the server and the commands alike.

Each imports its own code, so a command loads only what it uses.
"""

from __future__ import annotations

import asyncio
from contextlib import ExitStack
from dataclasses import dataclass
from threading import RLock
from typing import TYPE_CHECKING, Self

from studyhall.core.building import Built, built_once
from studyhall.core.settings import Settings
from studyhall.core.tracing import TraceSettings, exporting

if TYPE_CHECKING:
    from studyhall.accounts.logins import LoginService
    from studyhall.accounts.service import AccountService
    from studyhall.assistant.chat import Chat
    from studyhall.assistant.conversations import Conversations
    from studyhall.assistant.handover import Handover
    from studyhall.assistant.orchestrator import AgentRunner
    from studyhall.assistant.routing import Router
    from studyhall.core.actor import Actor
    from studyhall.core.language import Language
    from studyhall.courses.custody import CustodyService
    from studyhall.courses.service import CourseService
    from studyhall.db import Database
    from studyhall.diagnosis.service import Diagnoses
    from studyhall.encoder import Encoder, Reranker
    from studyhall.evidence import Judge
    from studyhall.exams.agent import ExamAgent
    from studyhall.exams.gradebook.service import Gradebook
    from studyhall.exams.grading.code.grading import CodeGrader
    from studyhall.exams.grading.graders import Graders
    from studyhall.exams.long_data import LongData
    from studyhall.exams.review.service import MarkingService
    from studyhall.exams.rubrics.service import RubricDrafts
    from studyhall.exams.schedule import Timetable
    from studyhall.exams.service import ExamService
    from studyhall.exams.similarity.service import CopyFinder
    from studyhall.exams.sitting.intake import IntakeService
    from studyhall.exams.sitting.service import SittingService
    from studyhall.insights.notebook import Notebook
    from studyhall.insights.waiting import WaitingList
    from studyhall.interviews.agent import InterviewAgent
    from studyhall.interviews.service import InterviewService
    from studyhall.jobs.service import Handler, JobService
    from studyhall.knowledge.gate import MaterialGate
    from studyhall.knowledge.material.service import MaterialService
    from studyhall.knowledge.material.uploads import UploadService
    from studyhall.knowledge.search.service import KnowledgeService
    from studyhall.llm import Caller, Gateway, Usage
    from studyhall.llm.limits import Caps
    from studyhall.local_model.administration import LocalModelAdmin
    from studyhall.local_model.service import LocalModel
    from studyhall.mcp_servers.http import McpEndpoint
    from studyhall.mcp_servers.servers import ToolSets
    from studyhall.projects.service import ProjectService
    from studyhall.qa.agent import QaAgent
    from studyhall.qa.memory import Memories
    from studyhall.qa.pauses import Pauses
    from studyhall.qa.question_log import QuestionLog
    from studyhall.qa.queue import QuestionQueue
    from studyhall.qa.service import QaService
    from studyhall.qa.withdrawals import Withdrawals
    from studyhall.resumes.agent import ResumeAgent
    from studyhall.resumes.reviewer import Reviewer
    from studyhall.resumes.service import ResumeService
    from studyhall.sandbox import Sandbox
    from studyhall.usage.service import UsageService


class Services:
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

    async def get(self, service: built_once[Built]) -> Built:
        """`await services.get(Services.exams)` builds it without stalling the event loop."""
        if service.name in vars(self):
            return service.__get__(self)
        return await asyncio.to_thread(service.__get__, self)

    def job_handlers(self) -> dict[str, Handler]:
        """By the kind of job that each runs."""
        from studyhall.exams.grading.runs import GradingRuns
        from studyhall.knowledge.material.jobs import MaterialJobs
        from studyhall.local_model.administration import INSTALL_JOB
        from studyhall.projects.reading import ProjectReader
        from studyhall.projects.service import READ_JOB

        return {
            **GradingRuns(self.db, self.jobs, self.courses, self.graders).handlers(),
            **self.rubric_drafts.handlers(),
            INSTALL_JOB: self.local_model_admin.install,
            READ_JOB: ProjectReader(self.db, self.courses, self.material).read,
            **MaterialJobs(self.db, self.courses, self.material, self.uploads).handlers(),
        }

    @built_once
    def db(self) -> Database:
        from studyhall.db import Database
        from studyhall.db.engines import database_url

        db = Database(database_url(self.settings))
        self.resources.callback(db.close)
        return db

    @built_once
    def encoder(self) -> Encoder | None:
        from studyhall.encoder import load_encoder

        return load_encoder()

    @built_once
    def reranker(self) -> Reranker | None:
        from studyhall.encoder import load_reranker

        return load_reranker()

    @built_once
    def model_caps(self) -> Caps:
        from studyhall.llm import ModelSettings
        from studyhall.llm.limits import OwnCaps

        return OwnCaps(ModelSettings())

    @built_once
    def local_model(self) -> LocalModel:
        from studyhall.local_model.service import LocalModel
        from studyhall.local_model.settings import LocalModelSettings

        local = LocalModel(LocalModelSettings())
        self.resources.callback(local.close)
        return local

    @built_once
    def local_model_admin(self) -> LocalModelAdmin:
        from studyhall.local_model.administration import LocalModelAdmin

        return LocalModelAdmin(self.local_model, self.db, self.jobs, self.accounts)

    @built_once
    def gateway(self) -> Gateway:
        from studyhall.llm import Gateway, ModelSettings

        return Gateway(ModelSettings(), _SchoolLedger(self), self.model_caps, self.local_model)

    @built_once
    def judge(self) -> Judge:
        from studyhall.encoder import load_entailer
        from studyhall.evidence import Judge

        return Judge(self.encoder, self.gateway, load_entailer)

    @built_once
    def sandbox(self) -> Sandbox:
        from studyhall.sandbox import Sandbox

        return Sandbox()

    @built_once
    def diagnoses(self) -> Diagnoses:
        from studyhall.diagnosis.service import Diagnoser

        return Diagnoser(self.sandbox)

    @built_once
    def accounts(self) -> AccountService:
        from studyhall.accounts.service import AccountService
        from studyhall.courses.enrolments import fit_to_account

        return AccountService(self.db, on_new_role=fit_to_account)

    @built_once
    def logins(self) -> LoginService:
        from studyhall.accounts.logins import LoginService

        return LoginService(self.db)

    @built_once
    def courses(self) -> CourseService:
        from studyhall.courses.service import CourseService

        return CourseService(self.db)

    @built_once
    def custody(self) -> CustodyService:
        from studyhall.courses.custody import CustodyService

        return CustodyService(self.db)

    @built_once
    def jobs(self) -> JobService:
        from studyhall.jobs.service import JobService

        return JobService(self.db)

    @built_once
    def usage(self) -> UsageService:
        from studyhall.assistant.registry import AGENTS
        from studyhall.usage.service import UsageService

        usage = UsageService(self.db, {name: agent.text("title") for name, agent in AGENTS.items()})
        self.resources.callback(usage.ledger.close)
        return usage

    @built_once
    def knowledge(self) -> KnowledgeService:
        from studyhall.knowledge.search.service import KnowledgeService

        return KnowledgeService(self.db, lambda: self.encoder, self.reranker)

    @built_once
    def material(self) -> MaterialService:
        from studyhall.knowledge.material.service import MaterialService

        return MaterialService(self.db, self.jobs, lambda: self.encoder)

    @built_once
    def material_gate(self) -> MaterialGate:
        from studyhall.knowledge.gate import MaterialGate

        return MaterialGate(lambda course, student: self.exams.qa_paused(course, student))

    @built_once
    def uploads(self) -> UploadService:
        from studyhall.knowledge.material.uploads import UploadService

        return UploadService(self.db, self.jobs, self.material)

    @built_once
    def long_data(self) -> LongData:
        from studyhall.exams.long_data import LongData

        return LongData(self.db)

    @built_once
    def code_grader(self) -> CodeGrader:
        from studyhall.exams.grading.code.grading import CodeGrader

        return CodeGrader(self.sandbox, self.gateway, lambda: self.long_data)

    @built_once
    def graders(self) -> Graders:
        from studyhall.exams.grading.graders import Graders

        return Graders(lambda: self.judge, self.code_grader)

    @built_once
    def rubric_drafts(self) -> RubricDrafts:
        from studyhall.exams.rubrics.service import RubricDrafts

        return RubricDrafts(self.db, self.jobs, self.gateway)

    @built_once
    def exams(self) -> ExamService:
        from studyhall.exams.service import ExamService

        return ExamService(self.db, self.jobs, self.code_grader, self.rubric_drafts, self.long_data)

    @built_once
    def sittings(self) -> SittingService:
        from studyhall.exams.sitting.service import SittingService

        return SittingService(self.db, self.jobs, self.code_grader)

    @built_once
    def intake(self) -> IntakeService:
        from studyhall.exams.sitting.intake import IntakeService

        return IntakeService(self.db, self.courses, self.jobs)

    @built_once
    def marking(self) -> MarkingService:
        from studyhall.exams.review.service import MarkingService

        return MarkingService(self.db, self.jobs)

    @built_once
    def copy_finder(self) -> CopyFinder:
        from studyhall.exams.similarity.service import CopyFinder

        return CopyFinder(self.db)

    @built_once
    def gradebook(self) -> Gradebook:
        from studyhall.exams.gradebook.service import Gradebook

        return Gradebook(self.db)

    @built_once
    def timetable(self) -> Timetable:
        from studyhall.exams.schedule import Timetable

        return Timetable(self.db)

    @built_once
    def exam_agent(self) -> ExamAgent:
        from studyhall.exams.agent import ExamAgent

        return ExamAgent(self.db, self.courses, self.exams, self.sittings, self.intake)

    @built_once
    def waiting_list(self) -> WaitingList:
        from studyhall.insights.waiting import WaitingList

        return WaitingList(self.gradebook, self.question_log, self.jobs)

    @built_once
    def notebook(self) -> Notebook:
        from studyhall.insights.notebook import Notebook

        return Notebook(self.db, self.courses, self.gradebook, self.graders)

    @built_once
    def qa(self) -> QaService:
        from studyhall.qa.service import QaService
        from studyhall.websearch import SearchSettings

        search = SearchSettings()
        if search.source is None:
            return QaService(self.knowledge, self.gateway, None, self.diagnoses)
        from studyhall.mcp_servers.client import McpSearch

        return QaService(self.knowledge, self.gateway, McpSearch(search), self.diagnoses)

    @built_once
    def memories(self) -> Memories:
        from studyhall.qa.memory import Memories

        return Memories(self.db)

    @built_once
    def question_log(self) -> QuestionLog:
        from studyhall.qa.question_log import QuestionLog

        return QuestionLog(self.db)

    @built_once
    def pauses(self) -> Pauses:
        from studyhall.qa.pauses import Pauses

        return Pauses(self.courses, self.exams.qa_paused)

    @built_once
    def withdrawals(self) -> Withdrawals:
        from studyhall.qa.withdrawals import Withdrawals

        return Withdrawals(self.db, self.courses)

    @built_once
    def questions(self) -> QuestionQueue:
        from studyhall.qa.queue import QuestionQueue

        return QuestionQueue(self.db, self.material, self.pauses)

    @built_once
    def qa_agent(self) -> QaAgent:
        from studyhall.knowledge.sections import Sections
        from studyhall.qa.agent import QaAgent

        return QaAgent(
            self.qa,
            self.courses,
            self.memories,
            self.questions,
            self.pauses,
            self.withdrawals,
            self.timetable,
            Sections(self.db),
        )

    @built_once
    def resume_reviewer(self) -> Reviewer:
        from studyhall.accounts.service import DEFAULT_SCHOOL
        from studyhall.resumes.model.stored_replies import StoredReplies
        from studyhall.resumes.reviewer import Reviewer

        def memory_of(caller: Caller) -> StoredReplies:
            """Called only when a model is set, so a review by rules opens no database."""
            return StoredReplies(self.db, caller.tenant_id or self.accounts.school(DEFAULT_SCHOOL).id)

        return Reviewer(self.gateway, memory_of)

    @built_once
    def resumes(self) -> ResumeService:
        from studyhall.resumes.service import ResumeService

        return ResumeService(self.db, self.resume_reviewer)

    @built_once
    def resume_agent(self) -> ResumeAgent:
        from studyhall.resumes.agent import ResumeAgent

        return ResumeAgent(self.resumes)

    @built_once
    def projects(self) -> ProjectService:
        from studyhall.projects.service import ProjectService

        return ProjectService(self.db, self.jobs, self.courses, self.material, self.material_gate)

    @built_once
    def interviews(self) -> InterviewService:
        from studyhall.interviews.graph import Interviewer
        from studyhall.interviews.schemas import Background
        from studyhall.interviews.service import InterviewService

        def interviewer(caller: Caller) -> Interviewer:
            return Interviewer(self.judge, self.gateway, caller)

        def read_resume(actor: Actor, review_id: str, language: Language) -> Background:
            brief = self.resumes.brief(actor, review_id, language)
            return Background.model_validate(brief, from_attributes=True)

        return InterviewService(
            self.db, interviewer, read_resume, self.projects.questions, self.notebook.weaknesses
        )

    @built_once
    def interview_agent(self) -> InterviewAgent:
        from studyhall.interviews.agent import InterviewAgent

        return InterviewAgent(self.interviews)

    @built_once
    def router(self) -> Router:
        from studyhall.assistant.routing import Router

        return Router(self.encoder, self.gateway)

    @built_once
    def orchestrator(self) -> AgentRunner:
        from studyhall.assistant.orchestrator import AgentRunner
        from studyhall.assistant.pipelines import AssistantSettings

        return AgentRunner(self.get, AssistantSettings())

    @built_once
    def conversations(self) -> Conversations:
        from studyhall.assistant.conversations import Conversations

        return Conversations(self.db, self.memories, self.pauses, self.withdrawals)

    @built_once
    def handover(self) -> Handover:
        from studyhall.assistant.handover import Handover

        return Handover(self.conversations, self.courses, self.questions)

    @built_once
    def chat(self) -> Chat:
        from studyhall.assistant.chat import Chat

        return Chat(self.router, self.orchestrator, self.conversations, self.handover)

    @built_once
    def mcp_tools(self) -> ToolSets:
        from studyhall.mcp_servers.servers import ToolSets

        return ToolSets(
            self.courses,
            self.material_gate,
            self.exams.qa_paused,
            self.knowledge,
            self.settings.command_language,
        )

    @built_once
    def mcp(self) -> dict[str, McpEndpoint]:

        return self.mcp_tools.over_http(self.logins)


@dataclass(frozen=True)
class _SchoolLedger:
    """Only a call made for a school opens the database, so `grade` and `codedocs` do without one."""

    services: Services

    async def admit(self, caller: Caller) -> None:
        if caller.tenant_id:
            usage = await self.services.get(Services.usage)
            await asyncio.to_thread(usage.admit, caller.tenant_id, caller.user_id, caller.course_id)

    def record(self, usage: Usage) -> None:
        if usage.caller.tenant_id:
            self.services.usage.ledger.record(usage.caller.tenant_id, usage)
