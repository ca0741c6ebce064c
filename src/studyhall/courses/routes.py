from fastapi import APIRouter, UploadFile

from studyhall.accounts.access import Accounts, CurrentUser, Staff
from studyhall.accounts.schemas import Person, Slip
from studyhall.core.messages import translate
from studyhall.courses import schemas
from studyhall.courses.access import Courses, JoinedCourse, TaughtCourse
from studyhall.courses.roster import read_roster
from studyhall.web import Lang, upload_name

router = APIRouter(prefix="/courses", tags=["courses"])

_ROSTER_BYTES = 10 * 1024 * 1024


@router.get("")
def list_courses(user: CurrentUser, courses: Courses) -> list[schemas.Course]:
    return courses.visible_to(user)


@router.post("", status_code=201)
def add_course(body: schemas.NewCourse, user: Staff, courses: Courses) -> schemas.Course:
    return courses.add(user.tenant_id, body.slug, body.title, teacher=user)


@router.get("/{slug}")
def get_course(course: JoinedCourse) -> schemas.Course:
    return course


@router.patch("/{slug}")
def change_course(body: schemas.CourseChange, course: TaughtCourse, courses: Courses) -> schemas.Course:
    return courses.change(course, body.model_dump(exclude_unset=True))


@router.get("/{slug}/members")
def list_members(course: TaughtCourse, courses: Courses) -> list[Person]:
    return [Person.model_validate(member) for member in courses.members(course)]


@router.post("/{slug}/members", status_code=201)
def add_member(body: schemas.NewMember, course: TaughtCourse, courses: Courses) -> Slip:
    return Slip.of(courses.add_member(course, body.who, body.name))


@router.delete("/{slug}/members/{user_id}", status_code=204)
def remove_member(user_id: str, course: TaughtCourse, courses: Courses) -> None:
    courses.remove(course, user_id)


@router.post("/{slug}/members/{user_id}/reset-password")
def reset_student_password(user_id: str, course: TaughtCourse, courses: Courses, accounts: Accounts) -> Slip:
    return Slip.of(accounts.reset_password(course.tenant_id, courses.student(course, user_id).id))


@router.post("/{slug}/roster", max_body_size=_ROSTER_BYTES)
def import_roster(
    file: UploadFile, course: TaughtCourse, courses: Courses, language: Lang
) -> schemas.RosterResult:
    """Takes a CSV or xlsx with student numbers and names. The passwords are in this answer only."""
    imported = courses.import_roster(course, read_roster(upload_name(file), file.file.read()))
    return schemas.RosterResult(
        created=[Slip.of(issued) for issued in imported.created],
        existing=imported.existing,
        problems=[problem.render(language) for problem in imported.problems],
        summary=translate(
            "courses.imported", language, created=len(imported.created), existing=imported.existing
        ),
    )
