"""An upload that shows how much of it the server reads."""

from studyhall.server.admission import BODY_BYTES
from tests.support.school import run

_HEAD = b'--b\r\nContent-Disposition: form-data; name="files"; filename="a.md"\r\n\r\n'


def offer_large_body(client, method, path, *, chunked=False):
    """The status, and how many pieces were asked for. The body has no end."""
    read, sent = [], []

    async def receive():
        read.append(b"x" * BODY_BYTES if read else _HEAD)
        return {"type": "http.request", "body": read[-1], "more_body": True}

    async def send(message):
        sent.append(message)

    headers = [
        (b"content-type", b"multipart/form-data; boundary=b"),
        (b"authorization", client.headers.get("Authorization", "Bearer unknown").encode()),
        *([] if chunked else [(b"content-length", b"%d" % (2 * BODY_BYTES))]),
    ]
    scope = {"type": "http", "method": method, "path": path, "query_string": b"", "headers": headers}
    run(client.app(scope, receive, send))
    return sent[0]["status"], len(read)
