from fastapi import APIRouter
from pydantic import BaseModel

from studyhall.accounts.dependencies import Admin
from studyhall.local_model.checkup import describe
from studyhall.local_model.dependencies import ModelAdmin
from studyhall.web import Lang

router = APIRouter(prefix="/admin/local-model", tags=["admin"])


class LocalModelStatus(BaseModel):
    name: str | None
    """Null if none is installed."""
    switched_on: bool
    detail: str
    may_change: bool
    job_id: str | None


class InstallStarted(BaseModel):
    job_id: str


@router.get("")
def local_model_status(admin: Admin, models: ModelAdmin, language: Lang) -> LocalModelStatus:
    found = models.local.installed()
    return LocalModelStatus(
        name=found.record.name if found else None,
        switched_on=models.local.settings.local_model,
        detail=describe(models.local).render(language),
        may_change=models.may_change(admin.tenant_id),
        job_id=None if found else models.job(admin),
    )


@router.post("", status_code=202)
def install_local_model(admin: Admin, models: ModelAdmin) -> InstallStarted:
    """Installs the default model, unless one is installed. Refused if the server has several schools."""
    return InstallStarted(job_id=models.start_install(admin))


@router.delete("", status_code=204)
def remove_local_model(admin: Admin, models: ModelAdmin) -> None:
    models.remove(admin)
