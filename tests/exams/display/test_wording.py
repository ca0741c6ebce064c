"""Plain text looks as it was typed, Markdown is drawn, and neither loses a letter."""

import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml.html import fragment_fromstring

from studyhall.exams.display.wording import gist, option_wording, wording

PLAIN = [
    "a*b*c and 2**3**2, or x ** 2 ** y",
    "Define __init__ and __str__; fill ____ and ____, or _x_.",
    "f(*args, **kwargs) calls g(**a,**b). int **p, **q; *p = *q",
    "#include <stdio.h>\n<b>x</b> &lt; &amp;",
    "What is printed?\n\n# comment\nx = 1\n\n# another\n\nprint(x)",
    "# list them\n\nls -l",
    "## compute\nx <- 5",
    "    for i in range(3):\n        print(i)\n\n\n\tGo  on   here.",
    "  *\n ***\n*****\n\n* * *\n* * *\n\n-----\nTitle\n=====\n- - -\n- - -",
    "~~~~~~~\n| a |\n~~~~~~~\n|   |\n|---|",
    "+----+\n| id |\n+----+",
    r"C:\new\*.txt, \\server\_x, \. and \n" + "\nends with \\\nthis",
    "1. one\n1. again\n7) seven\n\n1. a\n2. b",
    "- name: String\n- age: int\n+ getName(): String",
    "  12\n- 5\n- 3",
    "/**\n * Adds them\n * @param a first\n */",
    "It costs $5 and $6, or $5-$6. echo $HOME/$USER, $a+$b, $A$1, ^a$ or ^b$, 由$、数字和$组成",
    "const s = `hi ${name}`;\nSELECT `name` FROM `t`",
    ">>> a[i](x) + b[0][1] + c[i]()\n> 5\n[1]: a note",
    "[a](javascript:alert(1)) and ![b](c.png)",
]
MARKDOWN = {
    "Call `f(*a)` with **care**，**注意：**abc": {"//code": ["f(*a)"], "//strong": ["care", "注意："]},
    "```python\n# c\n  **x**\n```\nNext": {"//pre": ["# c\n  **x**\n"], "//p": ["Next"]},
    "代码：···c\nint x;\n···": {"//pre": ["int x;\n"], "//p": ["代码："]},
    "```c int x;\n``` then": {"//pre": ["c int x;\n"], "//p": ["then"]},
    "```input1\n1 2\n```": {"//small": ["input1"], "//pre": ["1 2"]},
    "# Task\n\nAdd them.": {"//h3": ["Task"]},
    "### 输入格式:\n一行 a\\_b &lt; _very_ few": {"//h4": ["输入格式:"], "//p": ["一行 a_b < very few"]},
    "| a | b |\n|---|:-:|\n| `x` | 1 \\| 2 | extra |\nAfter": {
        "//td": ["x", "1 | 2", "extra"],
        "//p": ["After"],
    },
    "Rules:\n- one\n  more\n- two\n  - in\n  - side\nEnd": {
        "//ul//ul/li": ["in", "side"],
        "/*/p": ["Rules:", "End"],
    },
    "## Steps\n\n3. a\n\n   ```\n   x\n   ```\n4. b": {"//ol/@start": ["3"], "//li/pre": ["x\n"]},
    "See [this][n], [that](https://a.example/x_(y)).\n\n> Mind\n\n[n]: https://b.example": {
        "//a/@href": ["https://b.example", "https://a.example/x_(y)"],
        "//blockquote": ["Mind"],
    },
    r"For $n$ items, $a_i \le 10^9$ and $b<c$.": {"//math": ["n", "ai≤109", "b<c"], "//msup": ["109"]},
    "$$\n\\frac{a}{b} 5\\% + 6% c\n$$": {"//math[@display='block']": ["ab5%+6%c"]},
    r"$a^{$ and $\def\a{\a\a}\a$": {"//math": []},
}
PIECES = [
    *'*_`|\\$^{}%[]()<&" \n',
    "**",
    "$$",
    "```",
    "\n```\n",
    "~~~",
    "\n\n",
    "  ",
    "# ",
    "- ",
    "1. ",
    "> ",
]
PIECES += ["\n|-|-|\n", "\n## a\n\n", "](http://a)", "]: http://a", "<script>", r"\href{javascript:a}"]
PIECES += [r"\text{<img src=a>}", *("甲", "乙 ", "é", "ж") * 3]
OWN_LETTERS = "[甲乙éж]"


def tree(markup):
    return fragment_fromstring(str(markup), create_parent=True)


@pytest.mark.parametrize("text", PLAIN)
@pytest.mark.parametrize("before", ["", "Mind `this`.\n\n"])
def test_plain_text_looks_as_it_was_typed(text, before):
    if before and text.startswith("1."):
        text = text.removesuffix("\n\n1. a\n2. b")  # beside a code span, that is a list
    [paragraph] = tree(wording(before + text))
    assert paragraph.text_content() == before.replace("`", "") + text
    assert [part.tag for part in paragraph] == ["code"] * bool(before)


@pytest.mark.parametrize(("text", "parts"), MARKDOWN.items())
def test_markdown_is_drawn(text, parts):
    drawn = tree(wording(text))
    for path, wanted in parts.items():
        found = drawn.xpath("." + path.removeprefix("/*"))
        assert [part if isinstance(part, str) else part.text_content() for part in found] == wanted, path


def test_an_option_has_code_but_no_lists_or_headings():
    drawn = tree(option_wording("- a\n- b\n## `c`\n\n```\nd\n```"))
    assert [(part.tag, part.text_content()) for part in drawn] == [("p", "- a\n- b\n## c"), ("pre", "d\n")]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_no_letter_is_lost_and_no_markup_gets_through(text):
    drawn = tree(wording(text))
    shown = drawn.text_content() + "".join(drawn.xpath(".//@href | .//@alttext"))
    assert not Counter(re.findall(OWN_LETTERS, text)) - Counter(re.findall(OWN_LETTERS, shown))
    assert not drawn.xpath(".//script | .//img | .//@style | .//@src | .//*[@href][not(self::a)]")
    assert all(address.startswith("http://") for address in drawn.xpath(".//@href"))


def test_a_list_of_questions_has_the_words_without_their_marks():
    assert (
        gist("## Cart\n\nWrite **add** in `a<b>.py`.\n```c\nx = 2*3;\n```")
        == "Cart Write add in a<b>.py. x = 2*3;"
    )
    assert gist(r"**Up to** $n \le 10^9$.") == r"Up to $n \le 10^9$."
