"""CodeRunner's types and templates run here as they do in Moodle, or their questions are held."""

import base64
import contextlib
import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studyhall.exams.papers.importing.coderunner.twig import Twig
from studyhall.exams.papers.importing.coderunner.twig_syntax import TwigUnread
from tests.support.moodle import case, held, read, runner, runner_xml

TWICE = "def twice(n):\n    return 2 * n"


def file(name, data):
    return f'<file name="{name}" encoding="base64">{base64.b64encode(data).decode()}</file>'


def scores(grader, question, *answers):
    assert not question.to_check
    return [grader.draft(question, answer).score for answer in answers]


def test_a_function_is_called_by_its_tests(code_grader):
    question, _ = runner("cpp_function", case("cout << n", extra="int n = 1"))
    assert question.tests[0].code == "int n = 1\n;\ncout << n"
    question, _ = runner("c_function", case('printf("%d", twice(4))', expected="8"))
    assert scores(code_grader, question, "int twice(int n) { return 2 * abs(n); }") == [1]


def test_a_template_is_cut_where_the_answer_stands(code_grader):
    template = """import math
{{ STUDENT_ANSWER }}
__student_answer__ = \"""{{ STUDENT_ANSWER | e('py') }}\"""
{% for TEST in TESTCASES %}
{{ TEST.extra }}
print({{ QUESTION.parameters.show }}({{ TEST.testcode }}))
{% if not loop.last %}print(SEPARATOR){% endif %}
{% endfor %}"""
    prototype = runner_xml("ours", prototypetype=2, language="python3", template=template)
    test = case("twice(word)", expected="'aa'", extra="word = 'a'", useasexample="1")
    own = runner_xml("ours", test, templateparams='{"show": "repr"}')
    [question], _ = read("a.xml", f"<quiz>{prototype}{own}</quiz>")
    assert (question.setup, question.tests[0].code) == ("import math", "word = 'a'\nprint(repr(twice(word)))")
    assert not question.visible_tests and scores(code_grader, question, TWICE, "twice = str") == [1, 0]


def test_a_class_that_only_runs_the_test_becomes_its_code():
    template = """import java.io.*;
public class T {
    {{ STUDENT_ANSWER }}
    public static void main(String[] args) { T t = new T(); t.go(); }
    void go() { {{ TEST.testcode }}; }
}"""
    question, _ = runner("java_method", case("f()"), template=template)
    assert question.tests[0].code.split() == ["import", "java.io.*;", "f();"]
    assert question.setup.split() == ["import", "java.io.*;"] and not held(question)


@pytest.mark.parametrize(
    ("kind", "template"),
    [
        ("python3_pylint", ""),
        ("python3", "check('''{{ STUDENT_ANSWER | e('py') }}''')"),
        ("python3", "def main():\n    {{ STUDENT_ANSWER }}\n{{ TEST.testcode }}"),
        ("python3", "{{ TEST.testcode }}\n{{ STUDENT_ANSWER }}"),
        ("python3", "{% include 'x' %}\n{{ STUDENT_ANSWER }}"),
        ("c_function", "int main() {\n{{ STUDENT_ANSWER }}\n}"),
    ],
)
def test_a_type_or_template_that_may_do_more_is_held(kind, template):
    question, _ = runner(kind, case("f(1)"), case("f(2)"), template=template)
    assert held(question) == {"own_template"} and [test.code for test in question.tests] == ["f(1)", "f(2)"]


def test_an_unknown_type_echoes_input_if_its_tests_show_that():
    assert runner("python3_ours", case(stdin="Li", expected="Name? Li\nHi"))[0].setup
    assert not runner("python3_ours", case(stdin="Li", expected="Li"))[0].setup


def test_one_version_of_a_random_question_is_drawn(code_grader):
    question, notes = runner(
        "python3",
        case("print(add{{ n }}(5))", expected="{{ n + 5 }}"),
        text="Add {{ n }}.",
        twigall=1,
        templateparams='{"n": {{ 1 + random(8) }} }',
        answer="add{{ n }} = lambda x: x + {{ n }}",
    )
    assert question.text[4] == question.solution[3] and list(notes) == ["one_version"]
    assert scores(code_grader, question, question.solution) == [1]


@pytest.mark.parametrize(
    ("grader", "expected", "right", "wrong"),
    [("NearEqualityGrader", "A  b\n\nc", "a b\\nC", "a b c"), ("RegexGrader", r"^x\d+$", "hi\\nx12", "x12y")],
)
def test_other_graders(code_grader, grader, expected, right, wrong):
    question, _ = runner("python3", case(expected=expected), grader=grader)
    assert scores(code_grader, question, f"print('{right}')", f"print('{wrong}')") == [1, 0]


def test_support_files_and_the_students_language():
    question, _ = runner("python3", case(), file("a.txt", b"x"), file("b.bin", b"\xff"))
    assert question.files == {"a.txt": "x", "b.bin": "data:application/octet-stream;base64,/w=="}
    question, notes = runner("multilanguage", case("caption"), answer="print(1)")
    assert (question.language, question.tests[0].code, notes) == ("python", "", {"one_language": "python"})


def test_a_scratchpad_holds_a_program_and_another_form_none():
    assert runner("python3_pad", case(), answer='{"answer_code": ["x = 1"]}')[0].solution == "x = 1"
    assert not runner("c_gaps", case(), answer='["i < n"]')[0].has_key


def test_an_sql_questions_database_becomes_its_setup(code_grader):
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        database.executescript(
            "CREATE TABLE t (n INTEGER PRIMARY KEY AUTOINCREMENT); INSERT INTO t VALUES (9)"
        )
        data = file("q.db", database.serialize())
    cases = case("-- as it is"), case(".width 9", extra="INSERT INTO t VALUES (5);")
    question, _ = runner("sql", *cases, data, answer="SELECT n FROM t WHERE n > 5")
    assert scores(code_grader, question, "select n from t where n >= 6", "select n from t") == [1, 0]
    assert held(runner("sql", case(".schema"), data, answer="DROP TABLE t")[0]) == {"sql_commands"}
    question, notes = runner("sql", case(), file("q.db", b"no database" * 20), answer="SELECT 1")
    assert (question.has_key, notes["tests_left_out"]) == (False, "q.db")


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("{% set l = [] %}{% for i in 1..1 + 2 %}{% set l = l|merge([i]) %}{% endfor %}{{ l|join }}", "123"),
        ("{% if a is defined %}x{% elseif not 0 %}\ny{% else %}z{% endif %}\n", "y"),
        ("{{ {a: {'b': 7 / 2}}.a['b'] ~ '!' }} {{- 4 / 2 }}{# no #}", "3.5!2"),
        ("{{ 'a\"b'|e('py')|replace({'b': 'c'}) }}{{ 2 not in [1] ? 'y' : 'n' }}", 'a\\"cy'),
    ],
)
def test_twig(source, text):
    assert Twig(0).render(source, {}) == text


@pytest.mark.parametrize(
    "source",
    [
        "{{ STUDENT.firstname }}",
        "{{ ''.__class__ }}",
        "{{ 1..99999999999 }}",
        "{% set s = 'x' %}{% for i in 1..99 %}{% set s = s ~ s %}{% endfor %}",
        "{% set s = [] %}{% for i in 1..99 %}{% set s = [s, s] %}{% endfor %}",
        "{% for i in 1..9999 %}{% for j in 1..9999 %}{% endfor %}{% endfor %}",
        "{{" + "(" * 9999,
    ],
    ids=lambda source: source[:40],
)
def test_twig_that_is_unknown_or_endless_is_not_rendered(source):
    with pytest.raises(TwigUnread):
        Twig(0).render(source, {})


WORDS = "{{ }} {% %} {# #} if for set in endif endfor else is not a 1 '' ( ) [ ] { } | . .. , : ? - ~ = join"


@given(st.lists(st.sampled_from(WORDS.split()), max_size=14))
def test_any_text_is_rendered_or_unread(words):
    with contextlib.suppress(TwigUnread):
        assert isinstance(Twig(0).render(" ".join(words), {"a": [1]}), str)


def test_an_example_whose_result_is_hidden_is_shown_with_a_note():
    example = case("print(1)", expected="1", display="HIDE", useasexample="1")
    question, notes = runner("python3", example)
    assert question.visible_tests and "hidden_example" in str(notes)
