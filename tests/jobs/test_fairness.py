import io
import zipfile

from tests.support.cluster import Remote, jobs_in
from tests.support.exams import single
from tests.support.live import wait_until


def library(name):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for n in range(5000):
            archive.writestr(f"{name}-{n}.md", f"# Part {n}\n\nAbout topic{n}.")
    return {"files": (f"{name}.zip", packed.getvalue())}


def test_one_courses_large_uploads_hold_up_neither_grading_nor_uploads_in_another(no_encoder, school, live):
    """More uploads than a worker has slots, each of them far longer than the other course's work."""
    school.services.courses.enrol(
        school.services.courses.add(school.tenant_id, "big", "Big"), school.teacher.actor
    )
    large = {school.teacher.api("POST", "/courses/big/material", files=library(n))["job_id"] for n in "abc"}
    table = {"files": ("class.csv", f"student_id,1\n{school.student.actor.student_number},A")}
    teacher = Remote(live.start(), school.teacher)
    wait_until(lambda: any(job.done for job in jobs_in(school.services, "running")))

    paper = {"title": "Quiz", "questions": [single("1", "types")]}
    exam = f"/exams/{teacher.api('POST', '/courses/py/exams', {'paper': paper})['id']}"
    teacher.api("POST", f"{exam}/sheets", files=table)
    teacher.api("POST", "/courses/py/material", files={"files": ("lists.md", "Lists keep their order.")})
    wait_until(lambda: not school.services.jobs.unfinished(school.tenant_id, school.course.id))

    [[answer]] = teacher.api("GET", f"{exam}/review?question_id=1")
    assert answer["draft"]["score"] == 2 and teacher.api("GET", "/courses/py/material")
    unfinished = jobs_in(school.services, "queued", "running")
    assert {job.id for job in unfinished if job.kind == "material_upload"} == large
