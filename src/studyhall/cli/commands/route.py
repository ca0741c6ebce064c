"""`studyhall route`."""

from typing import Annotated

import typer

from studyhall.cli.console import BatchOption, JsonOption, Refusals, emit, inputs, language, open_services

app = typer.Typer()


@app.command()
def route(
    message: Annotated[str | None, typer.Argument(help="What a student might type.")] = None,
    batch: BatchOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show which agent a message would go to, and why."""
    import asyncio

    from studyhall.llm import Caller

    refusals = Refusals()
    with open_services() as services, asyncio.Runner() as runner:
        for echoed, text in inputs(message, batch, refusals):
            found = runner.run(services.router.route(text, caller=Caller(agent="routing")))
            reason = found.reason.render(language())
            if as_json:
                decision = {"label": found.label, "confidence": found.confidence, "reason": reason}
                emit(echoed | decision | {"decided_by": found.decided_by})
            else:
                print(
                    *echoed.values(),
                    found.label,
                    f"{found.confidence:.2f}",
                    found.decided_by,
                    reason,
                    sep="\t",
                )
    refusals.finish()
