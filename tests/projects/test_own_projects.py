from studyhall.resumes.schemas import Target
from tests.support.projects import upload
from tests.support.school import run

RESUME = """# Sample Student
student@example.com
## Education
Sample School, 2024 - 2025
## Projects
### Library (Mar 2025 - Aug 2025)
- Built the lending desk with Spring MVC and MyBatis, and added Redis in front of the catalogue
## Skills
- Java, Vue, Kafka, Git
"""


def test_it_is_seen_by_its_owner_and_their_teachers_only(in_process, school):
    project = upload(school.student, "/projects")["id"]
    school.run_jobs()

    assert "no transaction" in school.student.page(f"/projects/{project}")
    assert project in school.teacher.page("/projects")
    school.teacher.api("DELETE", f"/projects/{project}", status=403)
    assert school.student.api("GET", "/courses/py/material") == []
    outsiders = [
        school.add("classmate"),
        school.add("other", "teacher", enrolled=False),
        school.add("head", "admin", enrolled=False),
    ]
    for outsider in outsiders:
        assert outsider.api("GET", "/projects") == []
        outsider.api("GET", f"/projects/{project}/questions", status=404)
        assert outsider.get(f"/projects/{project}/documents/index.html").status_code == 404


def test_an_interview_asks_about_the_code_and_judges_by_its_facts(in_process, school):
    student = school.student
    project = upload(student, "/projects")["id"]
    student.api("POST", "/interviews", {"project_id": project}, status=409)
    school.run_jobs()
    school.add("classmate").api("POST", "/interviews", {"project_id": project}, status=404)
    assert f'value="{project}" selected' in student.page(f"/interviews?project={project}")

    interview = student.api("POST", "/interviews", {"project_id": project, "language": "en"})
    address = f"/interviews/{interview['id']}"
    while interview["stage"] != "project":
        interview = student.api("POST", f"{address}/messages", {"action": "skip"})
    assert "`POST /loans`" in interview["question"]

    answer = "The first write is committed, so book and loan are inconsistent. I would use one transaction."
    student.api("POST", f"{address}/messages", {"text": answer})
    student.api("POST", f"{address}/messages", {"action": "end"})
    [asked] = [one for one in student.api("GET", f"{address}/report")["questions"] if "/loans" in one["text"]]
    assert asked["points"][0]["state"] == "met"


def test_a_teachers_own_is_hidden_from_colleagues(school):
    project = upload(school.teacher, "/projects")["id"]
    school.add("colleague", "teacher").api("GET", f"/projects/{project}", status=404)


def test_the_review_shows_what_the_code_bears_out_and_keeps_its_score(in_process, school):
    student, services = school.student, school.services
    before = run(services.resumes.add(student.actor, "cv.md", RESUME.encode(), Target()))
    assert "Upload a project" in student.page(f"/resumes/{before.id}")

    upload(student, "/projects")
    school.run_jobs()

    [compared] = services.projects.compare(student.actor, RESUME, "en")
    assert {claim.skill for claim in compared.shown} == {"Spring", "MyBatis", "Java", "Vue"}
    assert {claim.skill for claim in compared.not_shown} == {"Redis", "Kafka"}
    after = run(services.resumes.add(student.actor, "cv.md", RESUME.encode(), Target()))
    assert "Borne out by the code" in student.page(f"/resumes/{after.id}")
    assert after.review.weighted_score == before.review.weighted_score
