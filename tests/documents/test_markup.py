"""Web pages and Markdown say what their readers see."""

import random

import pytest

from studyhall.documents import read_document


def page(css, body):
    return read_document("a.html", f"<style>{css}</style><p>Ask</p>{body}".encode())


@pytest.mark.parametrize(
    ("css", "more"),
    [
        (".k{display:none} a:hover{color:red}", ""),
        (".k{display:none} p:hover + .k{display:block}", ""),
        (".k{display:none} h2:target{color:red}", "<input>"),
        (".k{display:none}", '<script src="counter.js"></script><script>count("visit")</script>'),
        (".k{display:none} .k.show{display:block}", '<script type="application/ld+json"></script>'),
        (".k{display:none!important} div.k{display:block}", ""),
        (".k, p::unknown(1){visibility:hidden}", ""),
        ("@media screen{.k{display:none}}", ""),
        (".k{color:white}", ""),
        (".k{color:Snow}", ""),
        (".k{color:rgb(255 255 255 / 90%)}", ""),
        (".k{color:rgba(0,0,0,0)}", ""),
        (":root{--paper:#fff} .k{color:var(--paper)}", ""),
        ("body{background:#123;color:#eee} .k{color:#123}", ""),
        (".k{background:black}", ""),
        (".k{color:#fff;background:transparent}", ""),
        (".k{font-size:0}", ""),
        (".k{font:0/0 a}", ""),
        (".k{opacity:0.0}", ""),
        (".k{position:absolute;left:-9999px}", ""),
        (".k{height:0;overflow:hidden}", ""),
    ],
)
def test_what_a_style_sheet_hides(css, more):
    document = page(css, f'<div class="k">答案 <b>42</b></div>{more}')
    assert (document.text, [hidden.text for hidden in document.hidden]) == ("Ask", ["答案 42"])


@pytest.mark.parametrize(
    ("css", "more"),
    [
        (".k{display:none} .k.on{display:block}", '<script src="tabs.js"></script>'),
        (".k{display:none}", "<button onclick=\"show('two')\">2</button>"),
        (".k{display:none} input:checked ~ .k{display:block}", ""),
        (".k{display:none} .k:target{display:block}", ""),
        (".k{opacity:0;animation:appear 1s forwards}", ""),
        ("@media print{.k{display:none}}", ""),
        (".k{color:#fff} b{background:navy}", ""),
        (".k{color:#fff} b{color:#111}", ""),
        (".k{color:#fff;background:url(a.png) no-repeat}", ""),
        (".k{color:#fff;background:rgba(0,0,0,.6)}", ""),
        ("html{background:#000} body{color:#fff}", ""),
        ("body{color:#eee}", '<link rel="stylesheet" href="dark.css">'),
        (".k{background:#222}", '<link rel="stylesheet" href="theme.css">'),
        (".k{color:transparent;background:linear-gradient(red,blue);background-clip:text}", ""),
        (".k{font-size:0} b{font-size:14px}", ""),
        ("html{font-size:100px} .k{font-size:.16rem}", ""),
        (".k{visibility:hidden} b{visibility:visible}", ""),
    ],
)
def test_what_a_style_sheet_leaves_to_be_seen(css, more):
    assert page(css, f'<div class="k" id="two"><b>Seen</b></div>{more}').text == "Ask\nSeen"


@pytest.mark.parametrize(
    ("source", "read"),
    [
        ("O(n<sup>log<sub>2</sub>3</sup>)", "O(n^(log_2 3))"),
        ("a<sub>i<sub>1</sub>j</sub>个", "a_(i_1 j)个"),
        ("装填因子为<sup>3</sup>/<sub>4</sub>，或1<sup>1</sup>&frasl;<sub>2</sub>", "装填因子为3/4，或1 1/2"),
        ("Take <sup>n+1</sup>/<sub>2</sub> and x<sup>2</sup>/y<sub>1</sub>", "Take (n+1)/2 and x^2/y_1"),
        ("<ol type=A><li>栈<li hidden>堆<li>队列</ol>", "A. 栈\nB. 队列"),
        ("<ol reversed><li>c<li>b</ol>", "2. c\n1. b"),
        ("<ol type=i start=3><li>c<li value=9>i<li>j</ol>", "iii. c\nix. i\nx. j"),
        ("<style>ol{list-style:lower-alpha inside}</style><ol><li>x</ol><ul><li>y</ul>", "a. x\n• y"),
        ("<ul><li style='color:white'>Key<li>Shown</ul>", "• Shown"),
        ("<style>.k{color:#fff}</style><pre>x = 1<span class=k> # 42</span></pre>", "x = 1"),
        ("<style>body{background:#000}main{color:#fff}</style><main>Night</main>", "Night"),
        ('Cost O(<img src=a.png alt="n \\log n">).', "Cost O(n \\log n)."),
        ("Cost O(<img class=tex src=a.png>).", "Cost O(\ufffd)."),
        ('<p>See <img alt="shot 1.png"></p><p><img alt="A logo"></p>', "See"),
    ],
)
def test_a_web_page(source, read):
    assert read_document("a.html", source.encode()).text == read


@pytest.mark.parametrize(
    "source",
    [
        "2**3 等于 8，3**2 等于 9",
        "a*b*c and 2*3*4 and x**2+y**2",
        "(a+b)*(c+d)*(e+f) or a[i]*b[j]*c[k]",
        "int *p = a*b;",
        "f(*args) is n*2, and **kwargs is x**2",
        "若 a<b and c>d 则交换，i<p or q>j 亦然",
        "Use List<a> or the <code> tag",
        r"\(a*b*c\) and \[ x_1 + y_1 \]",
        r"\begin{align*} a*b &= c*d \end{align*}",
    ],
)
def test_markdown_keeps_operators(source):
    assert read_document("a.md", source.encode()).text == source


@pytest.mark.parametrize(
    ("source", "read"),
    [
        ("这是**重点**内容，第*3*章用**Python**写", "这是重点内容，第3章用Python写"),
        ("**H**yper **T**ext and *p*2", "Hyper Text and *p*2"),
        ("**Area is a*b** and *so is 2*3 here*", "Area is a*b and so is 2*3 here"),
        ("**注意**list 不是**tuple**(元组)", "注意list 不是tuple(元组)"),
        ("**(a)**[link](x) and ***both***", "(a)link and both"),
        ("<b>Bold</b>, a<br>break and <font color=red>red", "Bold, a\nbreak and red"),
        (r"Read it \(see my\_file\) in \[1\]", "Read it (see my_file) in [1]"),
        (r"Zone \(UTC\+8\), key \(*Id*\), sign \(^\)", "Zone (UTC+8), key (Id), sign (^)"),
        (r"Between \(**\[**\) and x-y \(**\]**\)", "Between ([) and x-y (])"),
        ("(1)**Term** and _await_-ed and ![](a.png)**a=3**", "(1)Term and await-ed and a=3"),
        ("So\n$$\na\n- b\n+ c\n$$\n- item", "So\n$$ a - b + c $$\n• item"),
        ("- 求和 $$\n  S\n  =\n  n\n  $$", "• 求和 $$ S = n $$"),
        ("> \\[\n> a\n> - b\n> \\]", "\\[ a - b \\]"),
        ("$$\n\n- cheap\n\n$$", "$$\n• cheap\n$$"),
    ],
)
def test_markdown_keeps_markup(source, read):
    assert read_document("a.md", source.encode()).text == read


def test_no_expression_loses_a_sign():
    chance = random.Random(1)
    for _ in range(300):
        operands = chance.choices(["a", "b", "i", "p", "12", "(n-1)", "f(x)", "v[0]"], k=6)
        signs = chance.choices(["*", "**", "+", " * ", "<", ">", " and ", " 和 "], k=5)
        typed = "".join(map("".join, zip(operands, [*signs, ""], strict=True)))
        assert read_document("a.md", typed.encode()).text == typed


@pytest.mark.parametrize(
    ("name", "declaration", "encoding"),
    [
        ("a.html", "<meta charset=gb2312>", "utf-8"),
        ("a.html", "<meta charset=utf-8>", "utf-16"),
        ("a.py", "# coding: gbk\n# ", "utf-8"),
        ("a.py", "# coding: utf-8\n# ", "gbk"),
    ],
)
def test_a_file_that_was_saved_again_outlives_the_encoding_it_declares(name, declaration, encoding):
    text = "判断成绩是否及格"
    assert read_document(name, (declaration + text).encode(encoding)).text.endswith(text)
