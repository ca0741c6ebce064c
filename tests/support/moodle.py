"""Moodle XML, written and imported."""

from studyhall.exams.papers.importing.reading import import_paper
from studyhall.exams.papers.loading import dump_paper, load_paper


def read(name, text):
    result = import_paper(name, text.encode())
    assert load_paper("a.yaml", dump_paper(result.paper).encode()) == result.paper
    assert all(note.render("zh") != note.render("en") for note in result.notes)
    return result.paper.questions, {n.cause: n.excerpt for n in result.notes if n.cause != "no_points"}


def xml(kind, text, rest="", form="html", files=""):
    stem = f'<questiontext format="{form}"><text><![CDATA[{text}]]></text>{files}</questiontext>'
    return f'<question type="{kind}">{stem}{rest}</question>'


def one(*arguments, **options):
    [question], notes = read("a.xml", f"<quiz>{xml(*arguments, **options)}</quiz>")
    return question, notes


def held(question):
    return {doubt.cause for doubt in question.to_check}


def case(code="", stdin="", expected="1", display="SHOW", extra="", **attributes):
    parts = {"testcode": code, "stdin": stdin, "expected": expected, "extra": extra, "display": display}
    inner = "".join(f"<{name}><text><![CDATA[{text}]]></text></{name}>" for name, text in parts.items())
    return (
        f"<testcase {' '.join(f'{name}={value!r}' for name, value in attributes.items())}>{inner}</testcase>"
    )


def runner_xml(kind, *cases, text="Write it.", **settings):
    settings = {"coderunnertype": kind, **settings}
    rest = "".join(f"<{name}><![CDATA[{value}]]></{name}>" for name, value in settings.items())
    return xml("coderunner", text, f"{rest}<testcases>{''.join(cases)}</testcases>")


def runner(*arguments, **settings):
    [question], notes = read("a.xml", f"<quiz>{runner_xml(*arguments, **settings)}</quiz>")
    return question, notes
