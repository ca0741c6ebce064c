import pytest

from studyhall.core.errors import NotFound, Unavailable
from studyhall.local_model.installing.sources import open_source

FILE = "model-1.safetensors"


def test_a_download_that_broke_off_goes_on_where_it_was(mirror, tiny_chat, tmp_path):
    whole = (tiny_chat.folder / FILE).read_bytes()
    mirror.spoil_weights = lambda content: content[:1000]
    with pytest.raises(Unavailable, match="what has arrived is kept"):
        open_source("school/tiny", tmp_path).get(FILE)

    mirror.spoil_weights = lambda content: content
    source, told = open_source("school/tiny", tmp_path), []
    assert source.to_download(FILE) == (1000, len(whole))
    assert source.get(FILE, told.append).read_bytes() == whole
    assert (mirror.requests[-1].headers["range"], told) == ("bytes=1000-", [len(whole)])


def test_a_part_of_an_older_version_is_not_continued(mirror, tiny_chat, tmp_path):
    mirror.spoil_weights = lambda content: content[:1000]
    with pytest.raises(Unavailable):
        open_source("school/tiny", tmp_path).get(FILE)
    mirror.spoil_weights = lambda content: content
    tiny_chat.write({FILE: b"newer" * 1000})
    assert open_source("school/tiny", tmp_path).get(FILE).read_bytes() == b"newer" * 1000


def test_a_damaged_download_is_not_kept(mirror, tmp_path):
    mirror.spoil_weights = lambda content: content[::-1]
    source = open_source("school/tiny", tmp_path)
    with pytest.raises(Unavailable, match="arrived damaged"):
        source.get(FILE)
    assert source.to_download(FILE)[0] == 0


@pytest.mark.parametrize(
    ("name", "said"),
    [("school/absent", "OWNER/MODEL"), ("a/b/c d", "OWNER/MODEL"), ("./typo", "no config.json")],
)
def test_a_name_that_leads_nowhere(mirror, tiny_chat, tmp_path, name, said):
    tiny_chat.write({"config.json": None})
    with pytest.raises(NotFound, match=said):
        open_source(name, tmp_path)
