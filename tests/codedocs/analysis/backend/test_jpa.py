import pytest

from tests.support.backends import Analysed

SCHOOL = """
--- Record.java
@MappedSuperclass public class Record { @Id Long id; }
--- Course.java
@Entity @Table(name = "courses")
public class Course extends Record {
  @Column(nullable = false) String shortTitle;
  @Enumerated(EnumType.STRING) Level level;
  @Embedded Room room;
  @Transient int score;
  @ManyToOne Teacher teacher;
  @ManyToMany Set<Topic> topics;
  @OneToMany(mappedBy = "course", orphanRemoval = true) List<Lesson> lessons;
  @ElementCollection List<String> aliases;
  void close() { level = null; }
  void cover(Topic topic) { topics.add(topic); }
}
--- Level.java
public enum Level { BASIC, ADVANCED }
--- Room.java
@Embeddable public class Room { String building; }
--- Teacher.java
@Entity public class Teacher extends Record {}
--- Topic.java
@Entity public class Topic extends Record {}
--- Lesson.java
@Entity public class Lesson extends Record { @ManyToOne(fetch = FetchType.LAZY) Course course; }
--- Courses.java
public interface Courses extends JpaRepository<Course, Long> {
  long countByTopicsName(String name);
  @Query("select count(c) from Course c join c.lessons l where c.teacher.id = ?1") long taught(long id);
  @Modifying @Query(value = "update teacher set n = 0", nativeQuery = true) void reset();
}
--- Api.java
@RestController
public class Api {
  Courses courses;
  EntityManager manager;
  @GetMapping("/one") Object one() { return courses.findById(1).orElseThrow(() -> new Missing("No course")); }
  @GetMapping("/topic") long topic() { return courses.countByTopicsName("x"); }
  @GetMapping("/taught") long taught() { return courses.taught(1); }
  @GetMapping("/lessons") Object lessons() { var c = courses.getOne(1); return c.getLessons(); }
  @GetMapping("/preview") Object preview() { Course c = courses.getOne(1); c.setRoom(null); return c; }
  @Transactional @PutMapping("/close") void close() { Course c = courses.findById(1).get(); c.close(); }
  @Transactional @PutMapping("/cover") void cover() { courses.findById(1).ifPresent(c -> c.cover(null)); }
  @PostMapping("/reset") void reset() { courses.reset(); }
  @PostMapping("/topic") void add(@RequestBody Topic topic) { manager.persist(topic); }
  @DeleteMapping("/one") void remove() { courses.deleteById(1); }
}
"""


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    return Analysed(tmp_path_factory.mktemp("school"), SCHOOL)


@pytest.mark.parametrize(
    ("route", "access"),
    [
        pytest.param("GET /one", "courses teacher >", id="a to-one relation is fetched eagerly"),
        pytest.param("GET /topic", "courses courses_topics topic >", id="a method's name joins"),
        pytest.param("GET /taught", "courses lesson >", id="JPQL; a foreign key needs no join"),
        pytest.param("GET /lessons", "courses lesson teacher >", id="a getter loads a lazy relation"),
        pytest.param("GET /preview", "courses teacher >", id="a change outside a transaction is lost"),
        pytest.param("PUT /close", "teacher > courses", id="a change inside one is written"),
        pytest.param("PUT /cover", "courses teacher topic > courses_topics", id="a collection changes"),
        pytest.param("POST /reset", "> teacher", id="native SQL"),
        pytest.param("POST /topic", "> topic", id="the entity manager"),
        pytest.param("DELETE /one", "> course_aliases courses courses_topics lesson", id="cascades"),
    ],
)
def test_tables_of_a_route(school, route, access):
    assert school.access(route) == access


def test_entities_become_tables(school):
    assert {name: set(school.columns(name)) for name in school.tables} == {
        "courses": {"id", "short_title", "level", "building", "teacher_id"},
        "courses_topics": {"course_id", "topics_id"},
        "course_aliases": {"course_id", "aliases"},
        "lesson": {"id", "course_id"},
        "teacher": {"id"},
        "topic": {"id"},
    }
    columns = school.columns("courses")
    assert [choice.value for choice in columns["level"].choices] == ["BASIC", "ADVANCED"]
    assert not columns["short_title"].nullable
    assert [(key.columns, key.table) for key in school.tables["courses"].relations] == [
        (("teacher_id",), "teacher")
    ]


def test_a_missing_row_is_a_rule(school):
    assert school.rules("GET /one") == {"No course": "courses.findById(1).isEmpty()"}


def test_a_half_typed_field_loses_no_route(school, tmp_path):
    broken = Analysed(tmp_path, SCHOOL.replace("@Transient int score;", "private Map<A, B> ;"))
    assert broken.endpoints.keys() == school.endpoints.keys()
    assert ("syntax_broken", "Course.java") in broken.gaps
