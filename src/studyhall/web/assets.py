"""Serves `/static/exams/review.js` from the file `exams/static/review.js`."""

import mimetypes
import re

from fastapi import Response
from starlette.exceptions import HTTPException
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from studyhall.core.messages import PACKAGE_ROOT

mimetypes.add_type("text/javascript", ".js")  # Windows may call it text/plain, which browsers will not run


class PackageAssets(StaticFiles):
    def __init__(self) -> None:
        super().__init__(directory=PACKAGE_ROOT)

    async def get_response(self, path: str, scope: Scope) -> Response:
        asset = re.fullmatch(r"((?:\w+[/\\])+)([\w-]+\.\w+)", path)
        if asset is None:
            raise HTTPException(404)
        response = await super().get_response(f"{asset[1]}static/{asset[2]}", scope)
        response.headers["Cache-Control"] = "no-cache"  # checked by ETag, so an upgrade shows at once
        return response
