import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studyhall.websearch import SearchError, SearchSettings, read_results
from studyhall.websearch.engines import search_web
from tests.support.school import run
from tests.support.stand_ins import SILENCE, Searxng, Sent, Tavily


def search(query="ports", **settings):
    return run(search_web(SearchSettings(**settings), query, 5))


@pytest.mark.parametrize("engine", [Searxng, Tavily])
def test_a_long_query_is_shortened_and_only_web_links_come_back(engine, monkeypatch):
    with engine().configure(monkeypatch) as server:
        pages = search("端口 & ports " * 100)
    assert [page.url for page in pages] == ["https://example.org/ports", "http://example.org/api"]
    assert pages[0].snippet == "It is 6443 [7]."
    [request] = server.requests
    assert (request.query.get("q") or json.loads(request.body)["query"]).startswith("端口 & ports 端口")


def test_a_question_cannot_choose_searxngs_engine(searxng):
    search("what is !!g or :fr in a != b")
    assert searxng.requests[0].query["q"] == "what is g or fr in a != b"


@pytest.mark.parametrize(
    ("engine", "script", "cause"),
    [
        (Searxng, [Sent(403)], "json_off"),
        (
            Searxng,
            [Sent(body={"results": [], "unresponsive_engines": [["bing", "timeout"]]})],
            "engines_down",
        ),
        (Searxng, [Sent(body=b"<html>")], "junk"),
        (Searxng, [Sent(body={"detail": "hello"})], "junk"),
        (Tavily, [Sent(401)], "auth"),
        (Tavily, [Sent(432)], "quota"),
        (Tavily, [Sent(433)], "quota"),
        (Tavily, [Sent(429, headers={"Retry-After": 60})], "rate_limited"),
        (Tavily, [Sent(500), Sent(502)], "refused"),
    ],
)
def test_a_failure_names_its_cause_and_only_a_passing_one_is_retried(engine, script, cause, monkeypatch):
    with engine().configure(monkeypatch) as server, pytest.raises(SearchError) as caught:
        server.script += script
        search()
    assert (caught.value.cause, len(server.requests)) == (cause, len(script))


def test_a_short_limit_is_waited_out_and_nothing_found_is_no_failure(searxng):
    searxng.script += [Sent(429, headers={"Retry-After": 0}), Sent(body={"results": []})]
    assert search() == []


def test_silence_times_out(searxng):
    searxng.script.append(SILENCE)
    with pytest.raises(SearchError, match="in time"):
        search(search_timeout=0.3)


def test_with_nothing_configured_the_settings_are_named():
    with pytest.raises(SearchError, match="STUDYHALL_SEARXNG_URL"):
        search()


_VALUES = st.none() | st.integers() | st.text() | st.text().map("https://example.org/{}".format)


@given(st.lists(_VALUES | st.dictionaries(st.sampled_from(["url", "title", "content"]), _VALUES)))
def test_any_list_gives_web_links_with_one_line_of_text(items):
    for page in read_results(items, 3):
        assert page.url.startswith(("http://", "https://"))
        assert (page.title + page.snippet).isprintable()
