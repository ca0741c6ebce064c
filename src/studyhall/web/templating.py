"""Pages. The template `exams/review.html` is the file `exams/templates/review.html`."""

from collections.abc import Callable
from datetime import datetime
from functools import cache, partial
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from studyhall.access.account_roles import SchoolRight
from studyhall.access.course_roles import Right
from studyhall.core.language import Language
from studyhall.core.messages import PACKAGE_ROOT, catalogue, translate
from studyhall.web import charts, navigation
from studyhall.web.markup import highlight_code, render_markdown
from studyhall.web.requests import request_language

_PACKAGES_FILTERS: dict[str, Callable[..., Any]] = {}


class _PackageTemplates(FileSystemLoader):
    def get_source(self, environment: Environment, template: str) -> tuple[str, str, Callable[[], bool]]:
        package, _, name = template.rpartition("/")
        return super().get_source(environment, f"{package}/templates/{name}")


def _icon(name: str) -> Markup:
    return Markup('<svg class="icon" aria-hidden="true"><use href="/static/web/icons.svg#{}"/></svg>').format(
        name
    )


def _when(moment: datetime) -> Markup:
    """`app.js` rewrites it in the reader's own time zone."""
    return Markup('<time datetime="{}">{}</time>').format(moment.isoformat(), f"{moment:%Y-%m-%d %H:%M} UTC")


def _script_messages(package: str, language: Language) -> dict[str, str]:
    """The entries named `js_…`, which a page's scripts may use."""
    return {
        f"{owner}.{name}": entry[language]
        for owner in ("web", package)
        for name, entry in catalogue(owner).items()
        if name.startswith("js_")
    }


@cache
def _environment(language: Language) -> Environment:
    environment = Environment(
        loader=_PackageTemplates(PACKAGE_ROOT),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "language": language,
        "t": lambda key, /, **params: translate(key, language, **params),
        "icon": _icon,
        "Right": Right,
        "SchoolRight": SchoolRight,
        "navigation": navigation,
        "charts": charts,
        "script_messages": partial(_script_messages, language=language),
    }
    environment.filters |= _PACKAGES_FILTERS | {
        "markdown": render_markdown,
        "highlight": highlight_code,
        "when": _when,
        "allowing": lambda courses, right: [course for course in courses if course.allows(right)],
        "number": lambda value: f"{round(float(value), 2):g}",
    }
    return environment


def add_filters(*functions: Callable[..., Any]) -> None:
    """Under their own names. Unlike a page's context, they reach macros that other packages import."""
    _PACKAGES_FILTERS.update({function.__name__: function for function in functions})
    _environment.cache_clear()


def render(request: Request, template: str, /, *, status_code: int = 200, **context: Any) -> HTMLResponse:
    page = _environment(request_language(request)).get_template(template)
    shared = {
        "request": request,
        "user": getattr(request.state, "user", None),
        "csrf": getattr(request.state, "csrf", ""),
        "package": template.partition("/")[0],
    }
    return HTMLResponse(page.render(shared | context), status_code)
