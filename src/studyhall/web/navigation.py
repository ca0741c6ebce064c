"""The links in the side bar and a course's tabs."""

from typing import Literal, NamedTuple


class Link(NamedTuple):
    path: str
    label: str
    icon: str
    audience: Literal["all", "students", "staff", "admins"] = "all"
    also: tuple[str, ...] = ()
    """Other addresses at which it is the current link."""


SIDE_BAR = (
    Link("/chat", "web.nav_chat", "chat"),
    Link("/courses", "web.nav_courses", "book"),
    Link("/exams", "web.nav_exams", "exam"),
    Link("/projects", "projects.title", "code"),
    Link("/notebook", "insights.notebook", "notebook", "students"),
    Link("/resumes", "web.nav_resumes", "resume"),
    Link("/interviews", "web.nav_interviews", "mic"),
    Link("/people", "web.nav_people", "people", "admins"),
    Link("/admin", "web.nav_admin", "pulse", "admins", also=("/usage",)),
)

ADMIN_TABS = (Link("/admin", "web.tab_health", "pulse"), Link("/usage", "usage.title", "chart"))

COURSE_TABS = (
    Link("material", "web.tab_material", "file"),
    Link("projects", "projects.title", "code"),
    Link("exams", "web.nav_exams", "exam"),
    Link("questions", "web.tab_questions", "question"),
    Link("insights", "insights.title", "chart", "staff"),
    Link("people", "web.nav_people", "people", "staff"),
    Link("settings", "web.tab_settings", "settings", "staff"),
)

AUDIENCES = {
    "student": ("all", "students"),
    "teacher": ("all", "staff"),
    "admin": ("all", "staff", "admins"),
}
