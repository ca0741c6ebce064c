"""Files that come in and go out."""

import mimetypes
import re
from urllib.parse import quote

from fastapi import Response, UploadFile

UPLOAD_BYTES = 210 * 1024 * 1024
"""The `max_body_size` of a route that takes a zip: the largest zip, and room for the form around it."""


class Download(Response):
    """The `response_class` of a route that answers with `download`, so that it is not described as JSON."""

    media_type = "application/octet-stream"


def upload_name(upload: UploadFile) -> str:
    """The name that the browser gave, as a relative path that is safe to store and show."""
    parts = re.sub(r"[\x00-\x1f]", "", upload.filename or "").replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", ".", ".."))[-300:] or "file"


def download(name: str, data: bytes) -> Response:
    """A file that the browser saves, and never shows as one of our pages."""
    name = re.sub(r'[\\/:*?"<>|]', "_", name)
    return Response(
        data,
        media_type=mimetypes.guess_type(name)[0] or "application/octet-stream",
        headers={"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"},
    )
