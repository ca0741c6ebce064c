import re
import string
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml.html import fragment_fromstring

from studyhall.core.messages import PACKAGE_ROOT, catalogue
from studyhall.web import download, render_markdown

PACKAGES = sorted({path.relative_to(PACKAGE_ROOT).parts[0] for path in PACKAGE_ROOT.rglob("*messages.toml")})
PIECES = [
    "<script>",
    "<img src=x onerror=a>",
    "[a](javascript:b)",
    "![a](http://c)",
    "```",
    "html",
    "\n",
    "|",
    "-",
    '"',
]


def fields(text):
    return {name for _, name, _, _ in string.Formatter().parse(text) if name}


@pytest.mark.parametrize("package", PACKAGES)
def test_every_message_is_in_both_languages_and_defined_once(package):
    for name, entry in catalogue(package).items():
        assert fields(entry["en"]) - {"count"} == fields(entry["zh"]) - {"count"}, name
    files = (PACKAGE_ROOT / package).rglob("*messages.toml")
    names = [name for path in files for name in tomllib.loads(path.read_text())]
    assert [name for name in set(names) if names.count(name) > 1] == []


def test_every_message_that_is_asked_for_exists():
    callers = "t|say|translate|Message|Refused|NotFound|Forbidden|Conflict|TooLarge|Unavailable"
    key = re.compile(rf"""\b(?:{callers})\(\s*["'](\w+)\.(\w+)["']\s*[,)]""")
    sources = [path for kind in ("py", "html", "js") for path in PACKAGE_ROOT.rglob(f"*.{kind}")]
    asked = {found for path in sources if "demo" not in path.parts for found in key.findall(path.read_text())}
    assert len(asked) > 300
    assert [(package, name) for package, name in asked if name not in catalogue(package)] == []


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_markup_in_markdown_stays_text(text):
    for element in fragment_fromstring(render_markdown(text), create_parent=True).iter():
        assert element.tag not in ("script", "img")
        assert set(element.attrib) <= {"href", "rel", "title", "class", "tabindex", "start"}
        assert "javascript" not in element.get("href", "").partition(":")[0]


def test_a_file_name_cannot_leave_its_header():
    header = download('成绩\r\nX: "1"/a.csv', b"").headers["content-disposition"]
    assert re.fullmatch(r"attachment; filename\*=UTF-8''[\w%.]+", header, re.ASCII)


def test_only_static_folders_are_served(school):
    visitor = school.anonymous()
    assert visitor.get("/static/web/kit.js").headers["content-type"].startswith("text/javascript")
    for path in ("web/markup.py", "web/%2e%2e/core/settings.py", "web/messages.toml", "library.py"):
        assert visitor.get(f"/static/{path}").status_code == 404


def test_pages_follow_the_browser_unless_the_visitor_chose(school):
    chinese = {"Accept-Language": "zh-CN,zh;q=0.9,en;q=0.8"}
    assert "登录" in school.anonymous().get("/login", headers=chinese).text
    assert (
        "Log in"
        in school.anonymous().get("/login", headers=chinese | {"Cookie": "studyhall_language=en"}).text
    )


def test_failures_are_a_page_for_a_page_and_json_for_the_api(school):
    page = school.student.get("/courses/none")
    assert (page.status_code, "no such course" in page.text) == (404, True)
    assert "default-src 'self'" in page.headers["content-security-policy"]
    assert school.student.api("GET", "/courses/none", status=404)["code"] == "courses.missing"
    school.student.api("GET", "/courses/a%00b", status=400)
    assert school.student.post("/api/v1/unified/stream", json={"message": "x" * 2_000_000}).status_code == 413
    broken = {"content": b'{"message": "\\ud800"}', "headers": {"Content-Type": "application/json"}}
    school.student.api("POST", "/unified/stream", **broken, status=422)
