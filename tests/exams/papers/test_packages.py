import base64
import io
import json
import stat
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from typer.testing import CliRunner

from studyhall.cli.commands.paper import app
from studyhall.core.errors import Refused, TooLarge
from studyhall.exams.grading.code.grading import CodeGrader
from studyhall.exams.papers.importing.packages import tree
from studyhall.exams.papers.importing.packages.latex import LatexReader
from studyhall.exams.papers.importing.packages.statements import ProblemStatement
from studyhall.exams.papers.importing.reading import import_paper, import_path
from studyhall.exams.papers.loading import load_paper
from studyhall.llm import Gateway, ModelSettings
from studyhall.sandbox import Sandbox
from tests.support.programs import require

DOUBLE = "print(2 * int(input()))\n"
NEW = "problem_format_version: 2025-09\nname: Double\n"


def png():
    Image.new("RGB", (2, 2)).save(picture := io.BytesIO(), "PNG")
    return picture.getvalue()


def data(folder, *numbers, ending="ans"):
    return {f"{folder}{n}.{end}": f"{n * by}\n" for n in numbers for end, by in (("in", 1), (ending, 2))}


KATTIS = {
    "problem.yaml": "name: Double\n",
    "problem_statement/problem.en.tex": r"\problemname{Double} Read $n \le 10^9$.\includegraphics{plot}",
    "problem_statement/plot.png": png(),
    "submissions/accepted/a_old.py": "#!/usr/bin/env python2\nprint 2 * input()\n",
    "submissions/accepted/new.py": DOUBLE,
} | data("data/sample/", 1)
FLAT = KATTIS | data("data/secret/", 2, 3)
GROUPED = KATTIS | data("data/secret/a/", 2, 3) | data("data/secret/b/", 4, 5)
HYDRO = {
    "problem.yaml": "title: \t翻倍\ntag: [入门]\n",
    "problem_zh.md": "输出 $2n$。![](file://a.png)\n\n```input1\n1\n```\n\n```output1\n2\n```\n",
    "additional_file/a.png": png(),
} | data("testdata/d", 2, 10, ending="out")


def zipped(files, top="", links=None):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(top + name, content)
        for name, target in (links or {}).items():
            link = zipfile.ZipInfo(top + name)
            link.external_attr = stat.S_IFLNK << 16
            archive.writestr(link, target)
    return packed.getvalue()


def written(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def only(imported):
    [question] = imported.paper.questions
    for note in imported.notes:
        assert note.render("en") != note.render("zh")
    return question, {note.cause: note.excerpt for note in imported.notes}


def one(files, language=None, **more):
    return only(import_paper("p.zip", zipped(files, **more), language=language))


def fps(*items):
    opening = "<item><title>Double</title><description>Double it.</description>"
    return (
        f'<?xml version="1.0"?><!-- <quiz> --><fps>{"".join(f"{opening}{it}</item>" for it in items)}</fps>'
    )


def fps_one(item, language=None):
    return only(import_paper("p.xml", fps(item).encode(), language=language))


SAMPLE = "<sample_input>1</sample_input><sample_output>2</sample_output>"
FPS = SAMPLE + "<test_input>2</test_input><test_output>4</test_output>"


def shape(question):
    return [(test.input.strip(), test.hidden, test.group, float(test.weight)) for test in question.tests]


@pytest.fixture(scope="module")
def grader():
    require("bwrap")
    return CodeGrader(Sandbox(), Gateway(ModelSettings()))


def test_a_legacy_package_compares_as_its_judge_would():
    question, notes = one(FLAT, top="contest/double/")
    assert (question.id, question.language, question.solution) == ("1", "python", DOUBLE)
    assert question.text == "# Double\n\nRead $n \\le 10^9$.\n\n[Figure 1]"
    assert (question.compare, question.ignore_case, question.partial_credit) == ("tokens", True, False)
    assert shape(question) == [("1", False, "", 1), ("2", True, "", 1), ("3", True, "", 1)]
    assert len(question.pictures) == 1
    assert notes == {"package_language_python": "1", "package_no_time_limit": "1"}

    flags = (
        "validator_flags: case_sensitive space_change_sensitive float_tolerance 1e-4\nlimits: {memory: 99}"
    )
    question, notes = one(FLAT | {"problem.yaml": flags, "domjudge-problem.ini": "timelimit='2.5'"}, "java")
    assert (question.compare, question.ignore_case, question.tolerance) == ("exact", False, 1e-4)
    assert (question.language, question.time_limit, question.memory_limit, notes) == ("java", 2.5, 99, {})


def test_legacy_groups_score_by_their_grader():
    settings = {
        "problem.yaml": "type: scoring",
        "data/testdata.yaml": "on_reject: continue\ngrader_flags: ignore_sample",
        "data/secret/testdata.yaml": "grader_flags: accept_if_any_accepted",
        "data/secret/a/testdata.yaml": "grader_flags: min\naccept_score: 30",
        "data/secret/b/testdata.yaml": "accept_score: 35",
    }
    question, _ = one(GROUPED | settings)
    assert shape(question) == [
        ("1", False, "", 0), ("2", True, "secret/a", 15), ("3", True, "secret/a", 15),
        ("4", True, "", 35), ("5", True, "", 35),
    ]  # fmt: skip
    assert not question.to_check
    question, _ = one(GROUPED | settings | {"data/secret/b/testdata.yaml": "grader_flags: max always_accept"})
    assert [doubt.cause for doubt in question.to_check] == ["marking_rule"]


def test_a_new_package_is_graded_by_its_groups_and_validator(grader):
    question, _ = one(
        GROUPED
        | {
            "problem.yaml": NEW + "type: [scoring]\nlimits: {time_limit: 1.5}\nconstants: {by: 2}",
            "data/secret/test_group.yaml": "output_validator_args: [42]",
            "data/secret/a/test_group.yaml": "max_score: 30",
            "data/secret/b/test_group.yaml": "max_score: 70\nrequire_pass: secret/a",
            "include/python3/given.py": "BY = {{by}}\n",
            "attachments/templates/python3/start.py": "import given\n",
            "output_validator/__main__.py": "import sys, rule\nsys.exit(int(sys.argv[4]) + rule.is_wrong())",
            "output_validator/rule.py": "import sys\n"
            "is_wrong = lambda: abs(int(input())) != int(open(sys.argv[2]).read())",
        },
        "python",
    )
    assert (question.time_limit, question.starter) == (1.5, "import given\n")
    program = "import given\nn = int(input())\nprint(-given.BY * n * (n != {}))"
    assert [grader.draft(question, program.format(failed)).score for failed in (0, 5, 2)] == [100, 30, 0]


def test_an_absolute_tolerance_is_not_also_relative(grader):
    files = (
        KATTIS | data("data/secret/", 500) | {"problem.yaml": "validator_flags: float_absolute_tolerance .1"}
    )
    question, _ = one(files)
    scores = [grader.draft(question, f"print(int(input()) * {by})").score for by in (2.0001, 2.01)]
    assert scores == [100, 0]


def test_hydro_pairs_its_files_and_gives_java_twice_the_time():
    config = {"testdata/config.yaml": "time: 1500\nmemory: 1g\nfilename: d", "testdata/d3.out": "6"}
    question, notes = one(HYDRO | config, "java")
    assert shape(question) == [("1", False, "", 0), ("2", True, "", 50), ("10", True, "", 50)]
    assert (question.time_limit, question.memory_limit, question.tags) == (3, 1024, ("入门",))
    assert (question.reads, question.writes, question.compare) == ("d.in", "d.out", "lines")
    assert question.text.startswith("# 翻倍\n\n输出 $2n$。［图 1］\n\n**样例输入 1**\n\n```\n1\n```")
    assert notes == {"package_absent": "d3.in"}


def test_hydro_subtasks_and_checkers():
    cases = "[{input: d2.in, output: d2.out}, {input: d10.in, output: d10.out}]"
    config = f"subtasks:\n- {{id: 1, score: 20, cases: {cases}}}\n- {{type: sum, time: 2s, cases: {cases}}}\n"
    question, notes = one(HYDRO | {"testdata/config.yaml": config + "checker_type: testlib\nchecker: rcmp6"})
    assert [row[2:] for row in shape(question)] == [("", 0), ("1", 10), ("1", 10), ("", 40), ("", 40)]
    assert (question.time_limit, question.tolerance, "package_limits_differ" in notes) == (2, 1e-6, True)

    own = {"testdata/config.yaml": "checker_type: lemon\nchecker: c.cc", "testdata/c.cc": "int main() {}"}
    question, _ = one(HYDRO | own | data("testdata/2-", 5, 6))
    assert (question.checker.protocol, question.checker.language) == ("lemon", "cpp")
    assert [row[2] for row in shape(question)] == ["", "2", "2", "", ""]


def test_fps_has_units_pictures_named_tests_and_a_checker():
    question, notes = fps_one(
        SAMPLE + '<time_limit unit="ms">500</time_limit><memory_limit unit="kb">65536</memory_limit>'
        '<input><![CDATA[<p>1<n<10<sup>3</sup><img src="http://oj/a.png"><img src="b.png"></p>]]></input>'
        f"<img><src>http://oj/a.png</src><base64>{base64.b64encode(png()).decode()}</base64></img>"
        '<test_input name="a">2</test_input><test_input name="b">3\x1a</test_input>'
        '<test_output name="b">6</test_output><test_output name="a">4</test_output>'
        '<spj language="C">int main() {}</spj>',
        "python",
    )
    assert [(test.input, test.output) for test in question.tests] == [("1", "2"), ("2", "4"), ("3", "6")]
    assert (question.time_limit, question.memory_limit, question.checker.protocol) == (2.5, 128, "hustoj")
    assert question.text.endswith("## Input\n\n1<n<10^3[Figure 1][Missing figure]")
    assert notes == {"picture": "b.png"}


def test_fps_puts_its_own_code_round_an_answer(grader):
    before, answer, after = "BY = 2", "def double(n):\n    return BY * n", "print(double(int(input())))"
    parts = {"prepend": before, "append": after, "solution": f"{before}\n{answer}\n{after}"}
    question, _ = fps_one(
        FPS + "".join(f'<{tag} language="Python">{code}</{tag}>' for tag, code in parts.items())
    )
    assert question.solution.strip() == answer
    assert grader.draft(question, answer).score == 100

    wrapper = '<prepend language="C">int main() { int n; scanf("%d", &amp;n);</prepend>'
    wrapper = wrapper.replace(">int", ">#include &lt;stdio.h&gt;\nint") + '<append language="C">}</append>'
    question, notes = fps_one(FPS + wrapper)
    assert (question.language, notes) == ("c", {"package_wrapper_shown": "1"})
    assert grader.draft(question, 'printf("%d", 2 * n);').score == 100

    question, _ = fps_one(
        FPS + '<prepend language="Java">class Main {</prepend><append language="Java">}</append>'
    )
    assert question.starter == "class Main {\n\n}\n"


def test_an_included_driver_starts_the_answer(grader):
    driver = {"include/python3/__main__.py": "import twice\nprint(twice.double(int(input())))"}
    question, _ = one(FLAT | driver)
    assert grader.draft(question, "def double(n):\n    return 2 * n").score == 100


def test_an_input_with_no_output_shifts_no_other_test():
    question, notes = fps_one(FPS + "<test_input>9</test_input>" + FPS.removeprefix(SAMPLE), "c")
    assert [(test.input, test.output) for test in question.tests[1:]] == [("2", "4")] * 2
    assert notes == {"package_unpaired": "<test_input> :1"}


def test_a_remote_problem_with_a_sample_waits_for_its_teacher():
    question, notes = fps_one(SAMPLE + "<remote_oj>hdu</remote_oj><remote_id>7</remote_id>", "c")
    assert [doubt.excerpt for doubt in question.to_check] == ["hdu 7"]
    assert notes == {"package_remote": "1"}


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (FLAT | {"problem.yaml": "validation: custom interactive"}, "is an interactive"),
        (FLAT | {"problem.yaml": NEW + "type: [scoring, multi-pass]"}, "Double” is a multi-pass"),
        (FLAT | {"problem.yaml": NEW + "type: submit-answer"}, "submit-answer"),
        (FLAT | {"problem.yaml": "type: scoring\nvalidation: custom score"}, "scored by its own"),
        (FLAT | {"problem.yaml": NEW + "languages: [rust]"}, "only in languages"),
        (FLAT | {"problem.yaml": "validation: custom"}, "needs a checker"),
        (FLAT | {"problem.yaml": "validator_flags: float_tolerance"}, "float_tolerance"),
        (FLAT | {"problem.yaml": "limits: {memory: [1]}"}, "limits memory"),
        (FLAT | {".timelimit": "nan"}, "limit"),
        (FLAT | {"output_validators/v.hs": "main = pure ()"}, "v.hs"),
        (FLAT | {"output_validator/build": "make", "output_validator/v.c": ""}, "shell script"),
        (FLAT | {"data/secret/2.yaml": "args: [x]"}, "arguments or files"),
        (FLAT | {"data/secret/2.yaml": "output_validator_args: [case_sensitive]"}, "different ways"),
        (FLAT | {"data/secret/2.in": b"\0\xff"}, "2.in"),
        (FLAT | {"../escape": ""}, "leads outside"),
        (HYDRO | {"testdata/config.yaml": "type: interactive"}, "翻倍” is an interactive"),
        (HYDRO | {"testdata/config.yaml": "type: remote_judge"}, "remote judge"),
        (HYDRO | {"testdata/config.yaml": "cases: [{input: x.in, output: d2.out}]"}, "x.in"),
        (HYDRO | {"testdata/config.yaml": "time: soon"}, "limit"),
        ({"a.xml": fps(FPS + "<interactor>x</interactor>")}, "interactive"),
        ({"a.xml": fps(FPS + '<spj language="Pascal">x</spj>')}, "pascal"),
        (
            {"a.xml": fps("<test_input>9</test_input>" * 3 + "<test_output>9</test_output>" * 2)},
            "cannot be paired",
        ),
        ({"a.xml": fps(*["<remote_oj>x</remote_oj><sample_output>无</sample_output>"] * 2)}, "None of the 2"),
        ({"a.xml": "<fps><item>"}, "not valid XML"),
        ({"notes.txt": "x"}, "no problem package"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_run_is_refused_by_name(files, words):
    with pytest.raises(Refused, match=words) as raised:
        one(files)
    assert raised.value.render("zh")


def test_a_zip_of_several_keeps_their_order_and_names_what_it_leaves_out():
    files = {f"set/10/{name}": content for name, content in HYDRO.items()} | {
        "set/1.kpp": zipped(FLAT | {"problem.yaml": NEW + "type: interactive"}),
        "set/2.kpp": zipped(FLAT, "double/"),
        "set/11.xml": fps(FPS),
        "set/README.md": "Ours.",
    }
    imported = import_paper("set.zip", zipped(files), language="cpp")
    assert [(q.id, q.text.split()[1]) for q in imported.paper.questions] == [
        ("1", "Double"), ("2", "翻倍"), ("3", "Double"),
    ]  # fmt: skip
    assert "interactive" in imported.notes[0].render("en")
    assert "set/README.md" in [note.excerpt for note in imported.notes]


def test_a_zip_of_our_own_paper_is_no_package():
    paper = "questions:\n- {type: code, text: Go., language: c, points: 1, files: [p.xml]}\n"
    question, _ = one({"problem.yaml": paper, "p.xml": fps(FPS)})
    assert list(question.files) == ["p.xml"]


def test_links_lead_only_within_the_package(tmp_path):
    links = {"data/secret/again": "../sample", "data/secret/9.in": "2.in", "data/secret/9.ans": "2.ans"}
    question, _ = one(FLAT, links=links | {"loop": ".", "input_validators/v.h": "../../v.h"})
    assert [test.input for test in question.tests] == ["1\n", "2\n", "3\n", "2\n", "1\n"]
    folder = written(tmp_path / "double", FLAT)
    for name, target in links.items():
        (folder / name).symlink_to(target)
    assert only(import_path(folder / "problem.yaml"))[0] == question

    outside = written(tmp_path / "outside", data("", 7))
    (folder / "data/secret/more").symlink_to(outside)
    with pytest.raises(Refused, match="more is a link"):
        import_path(folder)
    for target in (str(outside / "7.in"), "../../../7.in", ".."):
        with pytest.raises(Refused, match=r"7\.in is a link"):
            one(FLAT | {"data/secret/7.ans": "14"}, links={"data/secret/7.in": target})


def test_neither_packing_nor_links_get_round_the_limit(monkeypatch):
    monkeypatch.setattr(tree, "PACKAGE_BYTES", 100_000)
    large = FLAT | {"data/secret/2.in": "0" * 60_000}
    assert one(large)
    for packed in (
        zipped(large | {"unread": "0" * 60_000}),
        zipped(large, links={"data/secret/8.in": "2.in", "data/secret/8.ans": "2.ans"}),
        zipped({"a.zip": zipped(large), "b.zip": zipped(large)}),
    ):
        with pytest.raises(TooLarge):
            import_paper("p.zip", packed)


def test_the_command_takes_a_folder_and_a_language(tmp_path):
    folder, output = written(tmp_path / "double", HYDRO), tmp_path / "out" / "p.yaml"
    command = ["import", str(folder), "-o", str(output), "--json", "--language"]
    assert json.loads(CliRunner().invoke(app, [*command, "C++"]).stdout)["questions"] == 1
    assert load_paper(output.name, output.read_bytes()) == import_path(folder, "cpp").paper
    assert CliRunner().invoke(app, [*command, "cobol"]).exit_code == 2


def statement():
    return ProblemStatement("en", lambda address: None)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("a % no\n  b\nc\n\n``d''--\\'e 5\\%", "a b c\n\n“d”–é 5%"),
        (r"\section*{In} \textbf{a \emph{b}} \texttt{x\_y} {\tt z}", "## In\n\n**a *b*** `x_y` z"),
        (r"\newcommand{\most}{10^{5}} $1\leq a_{i+1} \leq \most$", r"$1\leq a_{i+1} \leq 10^{5}$"),
        ("\\( \\pi \\) $i$th \\[ a\n+ b \\]", "$\\pi$ ith\n\n$$a + b$$"),
        (r"\begin{enumerate}\item a \item b\end{enumerate}", "1. a\n2. b"),
        (
            r"\begin{tabular}{|l|l|}\hline a & $b$ \\ c & d\end{tabular}",
            "| a | $b$ |\n| --- | --- |\n| c | d |",
        ),
        ("\\begin{verbatim}\n  a  %$b\n\\end{verbatim}", "```\n  a  %$b\n```"),
    ],
)
def test_latex_becomes_markdown(source, text):
    reader = LatexReader(made := statement(), source)
    assert (reader.read(), made.notes) == (text, [])


def test_unknown_latex_is_named_and_markdown_keeps_its_code_and_formulas():
    assert "words" in LatexReader(made := statement(), r"\fancy{words}").read()
    assert [note.excerpt for note in made.notes] == [r"\fancy"]
    text = "$a<b>c$, `$a$ <b>` and vector<int>\n\n```\n$a$ &lt;\n```"
    assert statement().from_markdown(text) == text


PIECES = r"\begin \end {itemize} {tabular} {verbatim} \item { } [ ] $ $$ \( \\ & % \frac ^ \'"
PIECES += r" \href <p> <pre> ` ```"


@given(st.lists(st.sampled_from([*PIECES.split(), " ", "\n", "a"]), max_size=25))
def test_no_markup_breaks_a_reader_or_loses_the_words_before_it(pieces):
    source = "Start " + "".join(pieces)
    made = statement()
    for text in (LatexReader(made, source).read(), made.from_markdown(source), made.from_html(source)):
        assert text.startswith("Start")


def test_a_statement_takes_in_the_files_that_it_names():
    files = {
        "problem_statement/problem.en.tex": "\\input{limits} % \\input{loop}\n"
        "\\verbatiminput{../data/sample/1.ans}\\input{gone}\\input{loop}",
        "problem_statement/limits.tex": "At most \\textbf{forty}. % lines",
        "problem_statement/loop.tex": "\\input{loop}\\input{loop}",
    }
    imported = import_paper("a.zip", zipped(FLAT | files))
    assert imported.paper.questions[0].text == "# Double\n\nAt most **forty**.\n\n```\n2\n```"
    assert [note.excerpt for note in imported.notes if note.cause == "package_input"] == ["gone", "loop"]


def test_groups_that_compare_differently_are_named():
    flags = {"data/secret/b/testdata.yaml": "output_validator_flags: float_tolerance 0.1"}
    with pytest.raises(Refused) as refusal:
        import_paper("a.zip", zipped(GROUPED | flags))
    assert "data/secret/b/4.in: float_tolerance 0.1" in refusal.value.message.render("en")


@pytest.mark.parametrize("count", [2, 101])
def test_each_test_of_a_summed_subtask_needs_what_the_subtask_needs(count):
    first, second = ({"input": f"d{n}.in", "output": f"d{n}.out"} for n in (2, 10))
    subtasks = [
        {"id": 1, "score": 30, "type": "sum", "cases": [first | {"score": 30}]},
        {"id": 2, "score": 70, "type": "sum", "if": [1], "cases": [second] * count},
    ]
    files = HYDRO | {"testdata/config.yaml": json.dumps({"subtasks": subtasks})}
    [question] = import_paper("a.zip", zipped(files)).paper.questions
    grouped = [(test.group, test.input, test.weight) for test in question.tests if test.group]
    needing = [one for group in ("2.1", "2.2") for one in ((group, "10\n", 35), (group, "2\n", 0))]
    causes = [doubt.cause for doubt in question.to_check]
    assert (grouped, causes) == ((needing, []) if count == 2 else ([], ["subtask_needs"]))
