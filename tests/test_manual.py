"""The README and the manual lead only to pages, headings and options that exist."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt
from typer.main import get_command

from studyhall.cli.app import build_app

CHECKOUT = Path(__file__).parent.parent
READMES = sorted(CHECKOUT.glob("README*.md"))
CHANGELOG = CHECKOUT / "CHANGELOG.md"
MANUAL = sorted(CHECKOUT.glob("docs/*.md"))


def tokens(page):
    blocks = MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def links(page):
    """The file and the anchor of each link or picture that stays in the repository."""
    for token in tokens(page):
        target = urlsplit(unquote(token.attrs.get("href") or token.attrs.get("src") or ""))
        if not target.scheme and (target.path or target.fragment):
            yield (page.parent / (target.path or page.name)).resolve(), target.fragment


def anchors(page):
    found = tokens(page)
    headings = [found[n + 1].content for n, token in enumerate(found) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_resolves():
    broken = [
        (page.name, target.name, anchor)
        for page in [*READMES, *MANUAL, CHANGELOG]
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


@pytest.mark.parametrize("readme", READMES, ids=lambda readme: readme.name)
def test_the_readme_lists_every_page(readme):
    assert {page.resolve() for page in MANUAL} - {target for target, _ in links(readme)} == set()


def test_every_command_shown_exists_with_its_options():
    root = get_command(build_app())
    shown = [
        (page.name, line)
        for page in READMES + MANUAL
        for token in tokens(page)
        if token.type in ("fence", "code_inline")
        for line in re.findall(
            r"^(?:\w+=\S+ )*(?:\.venv/bin/)?studyhall ([a-z].*)", token.content, re.MULTILINE
        )
    ]
    assert shown
    for page, line in shown:
        command, words = root, line.split()
        while words and hasattr(command, "commands"):
            command = command.commands.get(words.pop(0))
            assert command, (page, line)
        known = {name for option in command.params for name in (*option.opts, *option.secondary_opts)}
        assert set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", line)) <= known | {"--help"}, (page, line)
