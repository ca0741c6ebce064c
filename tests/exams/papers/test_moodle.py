"""Moodle XML, GIFT and Aiken: a rule is kept or named in a note, and no key stays in the text."""

import base64
import contextlib
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studyhall.core.errors import Refused
from studyhall.exams.papers.loading import paper_data
from studyhall.exams.papers.schema import Paper
from tests.support.commands import INPUTS, json_lines, studyhall
from tests.support.moodle import case, held, one, read, runner, xml
from tests.support.papers import marked_by_rule, png
from tests.support.programs import require
from tests.support.sitting import OpenExam

PNG = base64.b64encode(png()).decode()


def answers(*rows):
    return "".join(
        f'<answer fraction="{weight}"><text><![CDATA[{text}]]></text>{"".join(rest)}</answer>'
        for text, weight, *rest in rows
    )


def sure_score(question, answer):
    draft = marked_by_rule(question, answer)
    assert not draft.needs_review
    return draft.score


def graded(paper, sheet):
    require("bwrap")
    assert json_lines(studyhall("paper", "import", paper, "-o", "p.yaml", "--json"))[0]["notes"] == []
    [result] = json_lines(studyhall("grade", "p.yaml", sheet, "--json"))
    return [(item["score"], item["needs_review"]) for item in result["items"]]


def test_tolerance_weights_and_all_or_nothing_decide_the_marks():
    more = INPUTS / "more"
    assert graded(more / "moodle-rules.xml", more / "moodle-rules.csv") == [(4, False), (0, False)]


@pytest.mark.parametrize(("body", "score"), [("2 * n", 4), ("n", 0)])
def test_test_code_becomes_a_test(tmp_path, body, score):
    (tmp_path / "2024001.py").write_text(f"def twice(n):\n    return {body}\n")
    assert graded(INPUTS / "more" / "moodle-function.xml", "2024001.py") == [(score, False)]


@pytest.mark.parametrize(
    ("form", "source", "text"),
    [
        (
            "moodle_auto_format",
            "看程序：\n#include <stdio.h>\n  int a;",
            "看程序：\n#include <stdio.h>\n  int a;",
        ),
        (
            "moodle_auto_format",
            "List<String> x; a<b and c>d, f(&param)",
            "List<String> x; a<b and c>d, f(&param)",
        ),
        ("moodle_auto_format", "Is <b>this</b> so?\nvector<int> &lt; 2", "Is this so?\nvector<int> < 2"),
        ("moodle_auto_format", "What does the <table> tag do?", "What does the <table> tag do?"),
        ("moodle_auto_format", "Run:<br>\n<pre>if x:\n    y()</pre>", "Run:\n```\nif x:\n    y()\n```"),
        ("moodle_auto_format", "Why?<!-- because -->", "Why?"),
        ("plain_text", "<b>x</b> &amp;\ny", "<b>x</b> &amp;\ny"),
        (
            "markdown",
            "`<b>x</b>` in __init__\n```\na &lt; b\n```",
            "`<b>x</b>` in __init__\n```\na &lt; b\n```",
        ),
        ("markdown", "Why? <!-- because -->", "Why?"),
        ("html", "<p>one\ntwo</p><p>x &lt; y</p>", "one two\nx < y"),
        (
            "html",
            "<pre>#include <stdio.h>\nfor (;i<n;) {}</pre>",
            "```\n#include <stdio.h>\nfor (;i<n;) {}\n```",
        ),
        ("html", "<p>Run:</p><p>if x:</p><p>&nbsp; &nbsp; y()</p>", "Run:\n```\nif x:\n    y()\n```"),
        ("html", "<p>List<Object> all", "List<Object> all"),
        ("html", "<p>Word<o:p></o:p></p>", "Word"),
        ("html", "<p>Is&nbsp;it&nbsp;</p><p>&nbsp;</p>", "Is it"),
        ("html", '<a href="https://example.org/a">Read</a> it', "Read (https://example.org/a) it"),
    ],
)
def test_a_text_is_read_in_its_format(form, source, text):
    assert one("essay", source, form=form)[0].text == text


@pytest.mark.parametrize("form", ["plain_text", "moodle_auto_format", "markdown"])
def test_an_option_has_its_questions_format(form):
    own = '<answer fraction="0" format="html"><text>&lt;i&gt;x&lt;/i&gt;</text></answer>'
    question, notes = one("multichoice", "?", answers(("<stdio.h>", 100), ("<br>", 0), ("", 0)) + own, form)
    assert (question.options, notes) == ({"A": "<stdio.h>", "B": "<br>", "C": "x"}, {})


def test_unescaped_html_in_the_xml_is_kept():
    text = "<questiontext><text>Is <b>x</b><!-- no --> even?</text></questiontext>"
    assert read("a.xml", f'<quiz><question type="essay">{text}</question></quiz>')[0][0].text == "Is x even?"


def test_pictures():
    file = f'<file name="图 1.png" path="/a/" encoding="base64">{PNG}</file>'
    address = "@@PLUGINFILE@@/a/%E5%9B%BE%201.png"
    for form, source in (
        ("markdown", f"See ![x]({address})"),
        ("moodle_auto_format", f"See <img src={address}>"),
    ):
        question, _ = one("essay", source, form=form, files=file)
        assert (question.text, len(question.pictures)) == ("See", 1)
    assert (
        len(one("essay", "See", f"<image>a.png</image><image_base64>{PNG}</image_base64>")[0].pictures) == 1
    )
    assert "picture" in one("essay", "See", "<image>a.png</image>")[1]
    feedback = f'<generalfeedback><text>&lt;img src="{address}"&gt;</text>{file}</generalfeedback>'
    question, notes = one("essay", 'Use <a href="@@PLUGINFILE@@/data.csv">this</a>', feedback)
    assert not question.pictures and notes["attachment"] == "data.csv" and "answer_picture" in notes


@pytest.mark.parametrize(
    ("single", "weights", "cause"),
    [
        ("true", (100, 0, 0), None),
        ("true", (100, 100, 0), "weights"),
        ("true", (100, -50, 0), "weights"),
        ("true", (50, 0, 0), "weights"),
        ("false", (50, 50, -100), None),
        ("false", (33.33333, 33.33333, 33.33333), None),
        ("false", (70, 30, -100), "option_weights"),
        ("false", (50, 50, 0), "option_weights"),
        ("true", (100, *[0] * 26), "too_many_options"),
    ],
)
def test_a_choice_is_held_if_moodle_would_mark_it_otherwise(single, weights, cause):
    rest = f"<single>{single}</single>" + answers(*((f"x{n}", w) for n, w in enumerate(weights)))
    question, notes = one("multichoice", "?", rest)
    assert held(question) == notes.keys() == {cause} - {None}


def test_what_holds_for_many_questions_is_said_once():
    rest = "<shuffleanswers>1</shuffleanswers><hint><text>Think</text></hint>"
    rest += answers(("a", 100, "<feedback><text>Yes</text></feedback>"), ("b", 0))
    questions, notes = read("a.xml", f"<quiz>{xml('multichoice', '?', rest) * 2}</quiz>")
    assert notes == dict.fromkeys(("shuffled", "feedback", "retries"), "1, 2") and not held(questions[0])


@pytest.mark.parametrize(
    ("rows", "right", "wrong", "cause"),
    [
        ([("3,14", 100, "0,01"), ("*", 0, "")], "3.15", "3.2", None),
        ([("1e-7", 100, "1e-9")], "0.0000001005", "0.0000002", None),
        ([("8", 100, "0")], "8", "9", None),
        ([("10", 100, "0"), ("10.5", 100, "1")], "11.5", "12", None),
        ([("2", 100, "0.1"), ("-2", 100, "0.5")], "-2.1", "5", "tolerance"),
        ([("0", 0, "0"), ("0.1", 100, "0.5")], "0.5", "7", "tolerance"),
        ([("10", 100, "0"), ("10", 50, "2")], "10", "77", "weights"),
    ],
)
def test_numbers(rows, right, wrong, cause):
    rest = answers(*((text, weight, f"<tolerance>{margin}</tolerance>") for text, weight, margin in rows))
    question, _ = one("numerical", "?", rest)
    assert (sure_score(question, right), sure_score(question, wrong), held(question)) == (
        1,
        0,
        {cause} - {None},
    )


def test_other_rules_are_named():
    unit = "<units><unit><multiplier>1</multiplier><unit_name>ms</unit_name></unit></units>"
    assert held(one("numerical", "?", answers(("5", 100)) + unit)[0]) == {"units"}
    assert held(one("shortanswer", "Use {1:SA:=x}", answers(("x", 100)))[0]) == {"answer_in_text"}
    assert held(one("shortanswer", "?", answers(("*", 100)))[0]) == {"wildcard"}
    question, notes = one("shortanswer", "?", answers((r"\*p", 100), ("*", 0)))
    assert (question.answer, notes) == ((("*p",),), {})
    assert one("truefalse", "?", answers(("错误", 100), ("正确", 0)))[0].answer is False
    rest = "<maxwordlimit>50</maxwordlimit><responsetemplate><text>Cause:</text></responsetemplate>"
    question, notes = one("essay", "Why?", rest + "<hidden>1</hidden><attachments>0</attachments>")
    assert (question.text, notes["essay_rules"]) == (
        "Why?\n\nCause:",
        "maxwordlimit: 50",
    ) and "withdrawn" in notes
    with pytest.raises(Refused, match="cannot take: matching"):
        one("matching", "Match")


@pytest.mark.parametrize(
    ("source", "text", "key"),
    [
        (r"{1:SA:=\#include} 和 {:MW:=\}~x#no \} no}", "____ 和 ____", [["#include"], ["}"]]),
        (r"Use {1:SAC:=printf(&quot;a&#39;&quot;)~%100%a &lt; b}", "Use ____", [['printf("a\'")', "a < b"]]),
        (r"d = {1:SA:={\}}; e = {x: 1}", "d = ____; e = {x: 1}", [["{}"]]),
        ('f"{width:=5}{MAX=}" {1:SA=x}', 'f"{width:=5}{MAX=}" ____', [["x"]]),
        ("Comment: {1:SA:=#}", "Comment: ____", [["#"]]),
        ("Include {1:SA:=<stdio.h>}", "Include ____", [["<stdio.h>"]]),
        ("<p>{1:SA:=<span>len</span>}</p>", "____", [["len"]]),
        ("__{1:SA:=init}__{1:SA:=(}", "__ ____ __ ____", [["init"], ["("]]),
        ("{1:sa:=a:b} {1：NM：=2}", "____ ____", [["a:b"], ["2"]]),
        ("{1:MCS:=栈~队列} {1:MC:/~=*}", "____ [栈 | 队列] ____ [/ | *]", [["栈"], ["*"]]),
        ("<pre>x = {1:SA:\n=a\n~=b\n}</pre>", "```\nx = ____\n```", [["a", "b"]]),
    ],
)
def test_cloze_gaps(source, text, key):
    question, _ = one("cloze", source)
    assert (question.text, [list(texts) for texts in question.answer], held(question)) == (text, key, set())


@pytest.mark.parametrize(
    "source",
    [
        "A {1:SHORTANSWR:=secret} B {1:SA:=other}",
        "A {1:SA:=secret\nB {1:SA:=other}",
        "A {1:REGEXP:=secret|other}",
        "A {SA:secret~=other",
        "A {1:SA:secret} B {1:SA:=other}",
        "A {1:NM:=secret}",
        "A {1:SHORT:secret}",
    ],
)
def test_an_unread_gap_is_held_and_its_key_is_in_a_note_only(source):
    question, _ = one("cloze", source, form="moodle_auto_format")
    assert held(question) and not question.has_key
    assert "secret" not in question.text and "other" not in question.text
    assert "other" not in source or any("other" in doubt.excerpt for doubt in question.to_check)


def test_cloze_marks():
    question, notes = one("cloze", "{1:NM:=3.14:0.01} {3:SA:=append}", "<defaultgrade>1</defaultgrade>")
    assert (question.points, notes) == (4, {})
    assert [sure_score(question, text) for text in ("3.13\nxyz", "9\nAPPEND")] == [1, 3]
    assert one("cloze", "{1:SAC:=True} {1:NM:=1}")[0].case_sensitive is True
    question, notes = one("cloze", "{1:SAC:=True} {1:SA:=if}")
    assert question.case_sensitive is None and "mixed_case" in notes
    assert held(one("cloze", "{1:SA:=f({a})~=g}")[0]) == {"unread_gap"}
    question, _ = one("cloze", "Pick {2:MCV:list~=tuple}")
    assert (question.type, question.answer, question.points) == ("single", "B", 2)
    question, notes = one("cloze", "Pick {1:MR:=a~b~=c}")
    assert (question.answer, notes) == (("A", "C"), {"option_weights": "A (50%), B (-50%), C (50%)"})


def test_code_runner_shows_only_examples_and_weighs_by_mark():
    cases = [case(stdin="a", useasexample="1", mark="0.5000000"), case(stdin="b", useasexample="0", mark="3")]
    cases += [case(stdin=display, display=display) for display in ("HIDE", "HIDE_IF_FAIL", "HIDE_IF_SUCCEED")]
    question, notes = runner("c_program", *cases, allornothing=0, cputimelimitsecs=3, memlimitmb=64)
    assert ([test.input for test in question.visible_tests], notes) == (["a"], {})
    assert [test.weight for test in question.tests] == [Decimal("0.5"), 3, 1, 1, 1]
    assert (question.partial_credit, question.time_limit, question.memory_limit) == (True, 3, 64)
    assert not runner("python3", case())[0].partial_credit
    assert not runner("python3", cases[0], resultcolumns='[["Got", "got"]]')[0].visible_tests


def test_students_see_an_examples_code_and_no_other_test(no_encoder, school):
    question, _ = runner(
        "python3", case("print(twice(4))", "seven", useasexample="1"), case("print(twice(9))")
    )
    exam = OpenExam(school, paper_data(Paper(title="Quiz", questions=(question,))))
    page = exam.students[0].page(f"{exam.url}/sit")
    assert "print(twice(4))\nseven" in page and "twice(9)" not in page


def test_code_runner_tests_that_are_not_run_or_not_marked():
    assert runner("java_program", case(code="// small input"))[0].tests[0].code == ""
    cases = (case(stdin="a", testtype="1"), case(stdin="b", testtype="2"), case(stdin="c", mark="0.0"))
    question, notes = runner("python3", *cases, precheck=3)
    assert [test.input for test in question.tests] == ["b"] and "unmarked_test" in notes


@pytest.mark.parametrize(
    ("kind", "extra", "settings", "cause"),
    [
        ("python3", '<file name="../data.txt">AA==</file>', {}, "tests_left_out"),
        ("python3", "", {"grader": "TemplateGrader"}, "tests_left_out"),
        ("python3", case(expected="[[:alpha:]]"), {"grader": "RegexGrader"}, "tests_left_out"),
        ("python3", case(code="f({{ n }})"), {"twigall": 1}, "tests_left_out"),
        ("python2", "", {}, "other_language"),
        ("octave_function", "", {}, "other_language"),
    ],
)
def test_tests_that_cannot_be_run_give_no_marks_and_stay_withheld(kind, extra, settings, cause):
    question, notes = runner(kind, case("shown()", useasexample="1"), case("secret()"), extra, **settings)
    assert cause in notes and not question.has_key
    assert "shown()" in question.text and "secret" not in question.text


def test_a_code_question_is_held_if_its_tests_may_mean_something_else():
    options = '{"compileargs": ["-std=c89"]}'
    assert held(runner("c_program", case(), sandboxparams=options)[0]) == {"compiler_options"}
    question, notes = runner("python3", case("f()"), template="{{ STUDENT_ANSWER }}\n{{TEST.testcode}}")
    assert question.has_key and not notes
    assert held(runner("python3", case("f()"), text="Add {{ n }}", twigall=1)[0]) == {"random"}
    assert runner("python3", case("s = Stack()"), case("print(s.size())"))[1] == {"chained_tests": "s"}
    assert runner("python3", case("s = Stack()"), case("s = Stack()\nprint(s)"))[1] == {}


def test_input_is_echoed_where_code_runner_echoes_it(tmp_path):
    tests = "<testcases>" + case(stdin="Li", expected="Name? Li\nHi Li") + "</testcases>"
    rest = f"<defaultgrade>2</defaultgrade><coderunnertype>python3_w_input</coderunnertype>{tests}"
    (tmp_path / "a.xml").write_text(f"<quiz>{xml('coderunner', 'Greet.', rest)}</quiz>")
    (tmp_path / "2024001.py").write_text("print('Hi', input('Name? '))\n")
    assert graded("a.xml", "2024001.py") == [(2, False)]


@pytest.mark.parametrize(
    ("source", "text", "key", "causes"),
    [
        ("1 > 2? {False}", "1 > 2?", (("False",),), {"typed_truth"}),
        ("Tab is \\\\{t}", "Tab is \\", (("t",),), {"typed_truth"}),
        ("Arrow? {->}", "Arrow?", (("->",),), set()),
        ("Next? {=p->next =(\\*p).next}", "Next?", (("p->next", "(*p).next"),), set()),
        ("对吗？{TRUE#不对#对####解析}", "对吗？", True, {"feedback"}),
        ("Pi? {#3..4}", "Pi?", (("3.5",),), set()),
        ("Pi? {#\n=3.14:0.01\n~#no\n}", "Pi?", (("3.14",),), {"feedback"}),
        ("::a\\: b::[html]<p>x &lt; y</p>{=<b>1</b>~2}", "x < y", "A", set()),
        ("\\#include <stdio.h> is {=a header}.", "#include <stdio.h> is ____.", (("a header",),), set()),
        ("Pick {\n~a\n\n// why not\n=b\n\n}", "Pick", "B", set()),
        ("d = {} has {=0} keys", "d = {} has ____ keys", (("0",),), {"gift_braces"}),
        ("void f() { g(); } calls {~f =g}", "void f() { g(); } calls", "B", {"gift_braces"}),
        ("{=def} and {#2}", "____ and ____", (("def",), ("2",)), {"gift_braces"}),
        ("{=a ~b} and {=c ~d}", "____ and ____", (), {"gift_braces", "unread_gap", "no_key"}),
        ("// a\nRun\n// twice\nf() {=1}", "Run\nf()", (("1",),), {"left_out"}),
        ("Never closed {=a ~b", "Never closed", "A", {"gift_braces"}),
        ("Equal? {=x == 1}", "Equal?", (("x", "1"),), {"gift_marks"}),
        ("Which? {\n=int a\n~int a=b\n}", "Which?", "A", {"gift_marks", "weights"}),
        ("Use {1:SA:=len} here", "Use ____ here", (("len",),), set()),
    ],
)
def test_gift(source, text, key, causes):
    [question], notes = read("a.gift", source)
    assert (question.text, question.answer, notes.keys()) == (text, key, causes)


def test_gift_questions_with_no_empty_line_between_them():
    questions, _ = read("a.gift", "// [tag:loops]\n::a::A? {=x}\n::b::B? {=y}\n\nC? {T}\nD? {~1 =2}")
    assert [(q.text, q.answer) for q in questions] == [
        ("A?", (("x",),)),
        ("B?", (("y",),)),
        ("C?", True),
        ("D?", "B"),
    ]
    assert questions[0].tags == ("loops",)


@given(st.text("ab<>&~=#{}:\\/ 中", min_size=1, max_size=12).map(lambda text: f"x{text}x"))
def test_what_moodle_exports_as_gift_comes_back(text):
    escaped = "".join(f"\\{character}" if character in "~=#{}:\\" else character for character in text)
    [question], notes = read("a.gift", f"::n::[plain]{escaped}{{\n\t={escaped}\n\t~no\n}}\n")
    assert (question.text, question.options, notes) == (text, {"A": text, "B": "no"}, {})


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "bad",
    [
        "No key?\nA. x\nB. y",
        "Small?\na) x\nb) y",
        "Key: value pairs?\nA. x\nB. y\nKey: A",
        "One option?\nA. x",
        "One option?\nA. x\nANSWER: A",
        "Skips?\nA. x\nB. y\nD. z\nANSWER: D",
        "Far key?\nA. x\nB. y\nANSWER: F",
        "Mistyped?\nA. x\nB. y\nAnswer B",
        "写错了？\nA．甲\nB．乙\n正确答案为Ｂ",
    ],
)
def test_a_bad_aiken_question_leaves_the_next_alone(bad, gap):
    questions, notes = read("a.aiken", f"{bad}{gap}Good?\nA. 1\nB. 2\nC. 3\nANSWER: C\n")
    last = questions[-1]
    assert (last.text, last.options, last.answer) == ("Good?", {"A": "1", "B": "2", "C": "3"}, "C")
    assert len(questions) == 2 or bad[:5] in notes["unusable"]
    assert questions[0].has_key or "no_key" in notes


def test_aiken_options_in_small_letters():
    questions, _ = read("a.aiken", "No key?\na) 1\nb) 2\nNext?\na) x\nb) y\nc) z\nANSWER: C")
    assert [(q.text, len(q.options), q.answer) for q in questions] == [
        ("No key?", 2, None),
        ("Next?", 3, "C"),
    ]


def test_aiken_stems_of_several_lines():
    good = "Good?\nA. 1\nB. 2\nANSWER: A\n"
    questions, _ = read("a.aiken", f"{good}Because 1 is odd.\n\n{good}\nWhat runs?\nA.run();\nx();\n{good}")
    assert [held(question) for question in questions] == [set(), {"unclear_start"}, set()]
    assert questions[2].text == "What runs?\nA.run();\nx();\nGood?"


PIECES = ["{1:SA:", "{2:NM:", "{:MR:", "{:MC:", "=", "%50%", "1:2", "..", "<b>", "</b>", "::", *"x{}~#\\\n&<"]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.sampled_from(["html", "markdown"]))
def test_any_text_is_imported_or_refused(text, form):
    for name, content in (("a.gift", text), ("a.xml", f"<quiz>{xml('cloze', text, form=form)}</quiz>")):
        with contextlib.suppress(Refused):
            assert all("\ufdd1" not in q.text and "\ufdef" not in q.text for q in read(name, content)[0])


@pytest.mark.parametrize(
    ("attributes", "labels"),
    [
        ('type="I"', ["I.", "II."]),
        ('type="a" start="3"', ["c.", "d."]),
        ('style="list-style-type: lower-roman" start="9"', ["ix.", "x."]),
        ("reversed", ["2.", "1."]),
        ("", ["1.", "2."]),
    ],
)
def test_a_list_keeps_the_labels_that_options_refer_to(attributes, labels):
    question, _ = one("essay", f"<p>Which?</p><ol {attributes}><li>one</li><li>two</li></ol>")
    assert [line.split()[0] for line in question.text.split("\n")[1:]] == labels


@pytest.mark.parametrize(
    ("html", "cause"),
    [
        ("<p>What does the underlined line do?</p><pre>x = 1\n<u>y = x</u></pre>", "styling"),
        ('<p>解释红色的语句。</p><p>x = 1; <span style="color: #f00">y = x</span></p>', "styling"),
        ("<p>Explain the line in bold.</p><p>x = 1; <strong>y = x</strong></p>", "styling"),
        ('<p>Explain <span style="text-decoration: underline">y = x</span>.</p>', "emphasis"),
    ],
)
def test_a_style_that_is_lost_is_named(html, cause):
    question, notes = one("essay", html)
    assert (notes[cause], held(question)) == ("y = x", {cause} - {"emphasis"})


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [("3.5", "3.50", "3.5001"), ("8", "8.0", "9"), ("0", "0.00", "1e-9"), ("2e-16", "0.2e-15", "3e-16")],
)
def test_a_number_with_no_tolerance_is_compared_by_value(key, right, wrong):
    question, _ = one("numerical", "How much?", answers((key, 100, "<tolerance>0</tolerance>")))
    assert (sure_score(question, right), sure_score(question, wrong)) == (1, 0)
