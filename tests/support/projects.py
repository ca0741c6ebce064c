"""The sample project as a zip, and uploading it."""

from studyhall.demo.projects import SAMPLE
from studyhall.documents import collect
from tests.support.files import zip_of


def sample_files():
    return {entry.path: entry.read() for entry in collect([SAMPLE])}


def upload(client, path, files=None, *, name="library.zip", method="POST", status=202, language="zh", **form):
    sent = {"file": (name, zip_of(files or sample_files()))}
    return client.api(method, path, files=sent, data={"language": language, **form}, status=status)
