"""Sheets graded by the `grade` command, with the real sandbox."""

import io
import json

import yaml
from reportlab.pdfgen.canvas import Canvas
from typer.testing import CliRunner

from studyhall.cli.app import build_app
from tests.support.files import zip_of
from tests.support.programs import require


def graded(*paths):
    require("bwrap")
    done = CliRunner().invoke(build_app(), ["grade", *map(str, paths), "--json"], catch_exceptions=False)
    return [json.loads(line) for line in done.stdout.splitlines()]


def graded_files(folder, questions, files):
    (folder / "paper.yaml").write_text(yaml.safe_dump({"title": "Quiz", "questions": questions}))
    (folder / "class.zip").write_bytes(zip_of(files))
    return graded(folder / "paper.yaml", folder / "class.zip")


def outcomes(line):
    """For each question, its sure score, or "review"."""
    return ["review" if item["needs_review"] else item["score"] for item in line["items"]]


def program(text, language="python", *, points=4, **test):
    return {"type": "code", "text": text, "language": language, "tests": [test], "points": points}


def notebook(*cells):
    """A cell that begins with `##` is text."""
    kinds = ["markdown" if cell.startswith("##") else "code" for cell in cells]
    listed = [{"cell_type": k, "source": c.splitlines(True)} for k, c in zip(kinds, cells, strict=True)]
    return json.dumps({"nbformat": 4, "cells": listed})


def pdf_file(text):
    output = io.BytesIO()
    canvas = Canvas(output)
    canvas.setFont("Courier", 10)
    for row, line in enumerate(text.split("\n")):
        canvas.drawString(72, 780 - 13 * row, line)
    canvas.save()
    return output.getvalue()
