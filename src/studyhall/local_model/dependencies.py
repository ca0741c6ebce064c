"""The services that routes and pages ask for."""

from typing import Annotated

from fastapi import Depends

from studyhall.local_model.administration import LocalModelAdmin
from studyhall.services import Services
from studyhall.web import Provider, provider

_admin: Provider[LocalModelAdmin] = provider(Services.local_model_admin)

ModelAdmin = Annotated[LocalModelAdmin, Depends(_admin)]
