"""The `studyhall` command."""


def main() -> None:
    from studyhall.cli.app import run

    run()
