"""What `doctor`, `model status` and the admin's page say of the local model."""

from studyhall.core.health import Check
from studyhall.core.language import LANGUAGES, Language
from studyhall.core.messages import Message, translate
from studyhall.llm import ModelError, Purpose
from studyhall.local_model.service import LocalModel
from studyhall.local_model.speed import A_VERDICT, WHILE_A_PERSON_WAITS


async def check_local_model(local: LocalModel) -> list[Check]:
    """Runs it, and keeps the speed found. Empty if there is none in use: the check of `model` says so."""
    if local.offer() is None:
        return []
    try:
        await local.measure()
    except ModelError as error:
        return [Check("local", "broken", error.message)]
    return [Check("local", "ok", describe(local))]


def describe(local: LocalModel) -> Message:
    """Runs nothing."""
    if not local.settings.local_model:
        return Message("local_model.switched_off")
    if (found := local.installed()) is None:
        return Message("local_model.not_installed")
    named = {"model": found.record.name, "licence": licence_in_words(found.record.licence)}
    if (speed := found.speed) is None:
        return Message("local_model.unmeasured", named)
    figures = {"reads": speed.reads, "writes": speed.writes, "seconds": speed.seconds_for(A_VERDICT)}
    purposes = {language: _purposes(speed.quick_purposes, language) for language in LANGUAGES}
    return Message("local_model.measured", {**named, **figures, "purposes": purposes})


def licence_in_words(licence: str | None) -> dict[Language, str]:
    return {language: licence or translate("local_model.no_licence", language) for language in LANGUAGES}


def _purposes(quick: list[Purpose], language: Language) -> str:
    def said(key: str, **params: str) -> str:
        return translate(f"local_model.{key}", language, **params)

    def listed(names: list[str]) -> str:
        return said("between").join(said(f"purpose_{name}") for name in names)

    slow: list[str] = [name for name in WHILE_A_PERSON_WAITS if name not in quick]
    too_slow = said("too_slow_for", purposes=listed(slow)) if slow else ""
    return said("fast_enough_for", purposes=listed(["background", *quick])) + too_slow
