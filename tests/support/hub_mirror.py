"""A mirror of the model hub."""

import hashlib

from studyhall.encoder.settings import DEFAULT_REVISION
from tests.support.stand_ins import Sent, StandIn


class Mirror(StandIn):
    """Serves one folder under any name. It passes on the hub's Xet headers, but has no Xet storage."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.is_down = folder, False
        self.spoil_weights = lambda content: content

    def usually(self, request):
        file = self.folder / request.path.partition("/resolve/")[2].partition("/")[2]
        if self.is_down or not file.is_file():
            return Sent(403 if self.is_down else 404)
        digest = hashlib.sha256(content := file.read_bytes()).hexdigest()
        headers = {"X-Repo-Commit": DEFAULT_REVISION, "ETag": f'"{digest}"', "X-Linked-Size": len(content)}
        if file.suffix == ".safetensors":
            headers |= {"X-Xet-Hash": digest, "X-Xet-Refresh-Route": f"{self.url}/xet-read-token"}
            content = self.spoil_weights(content)
        if wanted := request.headers.get("range"):
            return Sent(206, content[int(wanted.removeprefix("bytes=").partition("-")[0]) :], headers)
        return Sent(body=content, headers=headers)

    def asked_for(self, part):
        return [request.path for request in self.requests if part in request.path]
