from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from studyhall.local_model.routes import LocalModelStatus, local_model_status
from studyhall.server.routes import FailedJob, PartHealth, failed_jobs, health_of_parts
from studyhall.web import render

router = APIRouter()


@router.get("/admin")
def admin_page(
    request: Request,
    parts: Annotated[list[PartHealth], Depends(health_of_parts)],
    jobs: Annotated[list[FailedJob], Depends(failed_jobs)],
    local: Annotated[LocalModelStatus, Depends(local_model_status)],
) -> Response:
    has_model = request.app.state.services.gateway.configured
    return render(request, "server/health.html", parts=parts, jobs=jobs, has_model=has_model, local=local)
