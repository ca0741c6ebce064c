"""What a disguise cannot change."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studyhall.exams.papers.program_files import joined_files
from studyhall.exams.papers.program_tests import LANGUAGE_NAMES
from studyhall.exams.similarity.matches import side_by_side
from studyhall.exams.similarity.ranking import compare_class
from studyhall.exams.similarity.task import SetTask
from studyhall.exams.similarity.traits import HABITS, passages_of, traits_of
from tests.support.copying import DISGUISED, ORIGINAL

C = """int twice(int n) { return n * 2; }
int main(void) { int s = 0, i, a[9]; for (i = 0; i < 9; i++) { scanf("%d", &a[i]); s += twice(a[i]); }
if (s > 7) printf("%d", s); return 0; }"""
C_DISGUISED = """#include <math.h>
int dbl(int);
int never(int q) { return q - 1; }
int main() { int v[9]; int k; int t; int junk = 3; int more = junk + 1; t = 0; k = 0; /* sum */
while (k < 9) { scanf("%d", &v[k]); t = t + dbl(v[k]); if (1 > 2) { puts("x"); } ++k; }
if ((7 < t)) { printf("%d", t); } return 0; puts("late"); }
int dbl(int x) { return (x * 2); }"""
CPP = """struct P { int x; int get() { return x + 1; } };
int main() { std::vector<P> ps(3); for (auto &p : ps) { std::cin >> p.x; std::cout << p.get(); } }"""
CPP_DISGUISED = """using namespace std; struct Q { int y; int next() { return this->y + 1; } };
int main() { int z = 4; vector<Q> all(3); for (auto &q : all) { cin >> q.y; cout << q.next(); } }"""
JAVA = """class Box { int n; Box(int n) { this.n = n; } int half() { return n / 2; } }
class Main { public static void main(String[] args) { java.util.Scanner in = new java.util.Scanner(System.in);
for (int i = 3; i >= 0; i--) System.out.println(new Box(in.nextInt()).half()); } }"""
JAVA_DISGUISED = joined_files({
    "App.java": """import java.util.*; public class App { public static void main(String[] a) { int c; c = 3;
    Scanner sc = new Scanner(System.in); while (0 <= c) { System.out.println(new Bag(sc.nextInt()).part());
    c -= 1; } } }""",
    "Bag.java": """class Bag { private int m; int part() { return this.m / 2; } void idle() { m = 7; }
    Bag(int m) { this.m = m; } }""",
})  # fmt: skip
JS = """function area(r) { return Math.PI * r * r; }
for (let i = 0; i < 4; i++) { if (area(i) === 0) console.log(`none ${i}`); }"""
JS_DISGUISED = """var junk = [1, 2]
let k = 0
const size = (x) => { return Math.PI * x * x }
while (k < 4) { if (size(k) == 0) { console.log(`none ${k}`) } k += 1 }"""
SQL = """SELECT s.name, COUNT(*) AS n FROM student s INNER JOIN takes t ON s.id = t.sid
WHERE t.year = 2024 AND s.dept <> 'CS' GROUP BY s.name;"""
SQL_DISGUISED = """-- mine
select count(*) total, x.NAME from Student as x join takes as y on x.id=y.sid
where x.dept != 'CS' and y.year=2024 group by x.name"""


def code_traits(program, language):
    return {trait for trait in traits_of(passages_of(program, language)) if trait[0] not in HABITS}


@pytest.mark.parametrize(
    ("language", "original", "disguised"),
    [
        pytest.param("python", ORIGINAL, DISGUISED, id="python"),
        pytest.param("c", C, C_DISGUISED, id="c"),
        pytest.param("cpp", CPP, CPP_DISGUISED, id="cpp"),
        pytest.param("java", JAVA, JAVA_DISGUISED, id="java, split into files"),
        pytest.param("javascript", JS, JS_DISGUISED, id="javascript"),
        pytest.param("sql", SQL, SQL_DISGUISED, id="sql"),
    ],
)
def test_a_disguise_changes_nothing_of_the_code(language, original, disguised):
    traits = code_traits(original, language)
    assert len(traits) > 10
    assert code_traits(disguised, language) == traits


@pytest.mark.parametrize(
    ("language", "whole", "lost"), [("python", ORIGINAL, "):"), ("c", C, "}"), ("java", JAVA, ";")]
)
def test_a_program_that_does_not_parse_keeps_most_of_them(language, whole, lost):
    traits = code_traits(whole, language)
    assert len(code_traits(whole.replace(lost, "", 1), language) & traits) > 0.7 * len(traits)


def test_functions_that_only_tests_call_are_not_dead():
    functions = ORIGINAL.partition("table = ")[0]
    for program in (functions, functions + "print('ready')"):
        assert not any(passage.is_dead for passage in passages_of(program, "python"))


@pytest.mark.parametrize(
    ("language", "program"),
    [
        pytest.param("python", "print(" + "1 + " * 3000 + "1)", id="long sum"),
        pytest.param("python", "".join(f"{' ' * at}if a == '':\n" for at in range(600)), id="deep indents"),
        pytest.param("c", "int main() {" + "if (a) {" * 3000 + "f();" + "}" * 3001, id="deep blocks"),
        pytest.param("c", "int main() { f(" + "a[" * 40 + "0" + "]++" * 40 + "); }", id="steps in steps"),
    ],
)
def test_depth_costs_no_more_than_length(language, program):
    passages = passages_of(program, language)
    assert 0 < sum(len(passage.traits) for passage in passages) < 5 * len(program)


SAMPLES = [ORIGINAL, C, CPP, JAVA_DISGUISED, JS, SQL, "\0\ud800\r成绩'\"(\\"]
PIECES = st.tuples(st.sampled_from(SAMPLES), st.integers(0, 200), st.integers(1, 200))


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.sampled_from(list(LANGUAGE_NAMES)), st.lists(PIECES, min_size=1, max_size=5))
def test_any_text_is_compared_and_shown_whole(language, pieces):
    text = "".join(sample[start % len(sample) :][:length] for sample, start, length in pieces)
    task = SetTask(language)
    likeness = compare_class({"a": text, "b": text}, task)
    assert all(0 < pair.score <= 1 for pair in likeness.pairs)
    sides = side_by_side(text, text, task, likeness)
    assert sides.a == sides.b
