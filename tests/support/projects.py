"""The sample project as a zip, and uploading it."""

import io
import zipfile

from studyhall.demo.projects import SAMPLE
from studyhall.documents import collect


def sample_files():
    return {entry.path: entry.read() for entry in collect([SAMPLE])}


def zip_of(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return data.getvalue()


def upload(client, path, files=None, *, name="library.zip", method="POST", status=202, language="zh"):
    sent = {"file": (name, zip_of(files or sample_files()))}
    return client.api(method, path, files=sent, data={"language": language}, status=status)
