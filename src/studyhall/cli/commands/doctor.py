"""`studyhall doctor`."""

import typer

from studyhall.cli.console import JsonOption, emit, language, open_services, say

app = typer.Typer()


@app.command()
def doctor(as_json: JsonOption = False) -> None:
    """Check the database, encoder, models, sandbox, libraries and JUnit, and say how to mend each."""
    import asyncio

    from studyhall.cli.known_settings import check_names
    from studyhall.exams.grading.code.suites.junit_jars import check_junit
    from studyhall.health import check_all

    with open_services() as services:
        checks = asyncio.run(check_all(services))
        checks += [services.sandbox.check_libraries(), check_junit(), *check_names()]
    for check in checks:
        detail = check.detail.render(language())
        if as_json:
            emit({"part": check.part, "state": check.state, "detail": detail})
        else:
            print(f"{say(f'cli.state_{check.state}')}  {check.part:<10} {detail}")
    if any(check.state == "broken" for check in checks):
        raise typer.Exit(1)
