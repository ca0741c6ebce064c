import pytest

from studyhall.codedocs.pipeline import document
from studyhall.codedocs.protocol.workspace import Writer
from studyhall.llm import Caller
from tests.support.model_server import ModelServer, Status


def draft(purpose="馆员在这里办理借书和还书，记录保存在 loan 表。", numbers=(1, 2, 3)):
    return {
        "purpose": purpose,
        "features": [{"number": n, "text": f"第 {n} 项功能的说明。"} for n in numbers],
    }


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server


@pytest.fixture
def write(repo, out, server):
    document(repo, out, steps=["features", "chains"])
    next(out.glob("features/catalogue-*")).unlink()

    def write():
        document(repo, out, steps=["requirements"], writer=Writer(server.gateway(), Caller(agent="codedocs")))
        return next(out.glob("business/desk-*")).read_text("utf-8")

    return write


def test_good_prose_is_used_beside_the_facts_and_asked_for_once(server, write):
    server.always(draft())
    text = write()
    assert "馆员在这里办理" in text and "第 3 项功能" in text and "这本书已全部借出" in text
    assert write() == text and len(server.requests) == 1


@pytest.mark.parametrize(
    ("bad", "complaint"),
    [
        (draft("借书后会写入 fine_record。"), "fine_record"),
        (draft("借书时会调用 POST /fines/new 接口。"), "POST /fines/new"),
        (draft(numbers=(1, 2)), "exactly once"),
        (draft("# 标题\n馆员在这里办理借书。"), "no headings"),
    ],
)
def test_bad_prose_gets_one_repair_and_then_the_plain_version_stands(server, write, bad, complaint):
    server.always(bad)
    assert "未使用大模型" in write()
    assert len(server.requests) == 2 and complaint in server.requests[1].body["messages"][-1]["content"]


def test_a_model_that_failed_is_asked_again_by_the_next_run(server, write):
    server.queue(Status(401), draft())
    assert "未使用大模型" in write()
    assert "馆员在这里办理" in write()
