import pytest

from studyhall.evals import coverage, retrieval
from tests.support.commands import json_lines, studyhall
from tests.support.files import write_lines

FACTS = ["Otters hold hands", "Basalt forms columns", "Violins have strings", "Comets grow tails"]


def test_ingest_goes_on_past_a_refusal_and_search_finds_the_rest(school, no_encoder, tmp_path):
    folder = tmp_path / "notes"
    (folder / "week1").mkdir(parents=True)
    (folder / "week1" / "循环.md").write_bytes("# 循环\n\n用 break 可以提前结束循环。".encode("gbk"))
    (folder / "empty.md").touch()
    (folder / "figure.png").write_bytes(b"picture")
    write_lines(tmp_path / "batch.jsonl", [{"id": 7, "text": "怎么提前结束循环"}])

    done = studyhall("ingest", "py", folder, "absent.pdf", "--json", status=1)
    assert json_lines(done) == [{"added": 1, "replaced": 0, "unchanged": 0, "refused": 2}]
    assert all(name in done.stderr for name in ("empty.md", "absent.pdf", "figure.png"))

    [found] = json_lines(studyhall("search", "py", "--batch", "batch.jsonl", "--json"))
    [hit] = found["hits"]
    assert (found["id"], hit["source"], hit["locator"]) == (7, "week1/循环.md", "循环")


@pytest.mark.both_databases
def test_evaluations_count_rightly_and_leave_nothing_behind(services, no_encoder, tmp_path):
    write_lines(
        tmp_path / "corpus.jsonl",
        [{"id": f"d{n}", "title": f"T{n // 2}", "text": t} for n, t in enumerate(FACTS)],
    )
    questions = [{"id": n, "question": f"{text}?", "doc_id": f"d{n}"} for n, text in enumerate(FACTS)]
    write_lines(tmp_path / "queries.jsonl", [*questions, {"id": 4, "question": "Otters?", "doc_id": "d1"}])

    report = retrieval.evaluate(tmp_path, services)
    assert (report.figures["top_1"], report.predictions[4]) == (0.8, "d0")

    report = coverage.evaluate(tmp_path, services)
    assert report.figures["half_of_articles.not_found"] == report.figures["half_of_articles.answered"] == 1
    assert report.figures["two_paragraphs.answered"] == pytest.approx(2 / 3)
    with services.db.engine.connect() as connection:
        assert connection.exec_driver_sql("SELECT count(*) FROM passages").scalar() == 0
