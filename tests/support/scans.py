"""Pages as an office scanner gives them: a grey, grainy JPEG, a little askew, with no text layer."""

import importlib.util
import io
import textwrap

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from tests.support.programs import missing

_DPI = 150


def require_ocr():
    if not importlib.util.find_spec("rapidocr"):
        missing("the OCR extra is not installed: make ocr")


def _font(size):
    try:
        return ImageFont.truetype("NotoSansCJK-Regular.ttc", size)
    except OSError:
        return missing("fonts-noto-cjk is not installed")


def scanned(markdown, degrees=0.8):
    """The top of an A4 page, as far down as these headings, paragraphs and items reach."""
    page, top = Image.new("L", (1240, 1754), 240), 110
    for line in markdown.replace("**", "").splitlines():
        size = {"#": 44, "##": 32}.get(line.partition(" ")[0], 22)
        text = line.lstrip("# ").replace("- ", "• ", line.startswith("- "))
        for piece in textwrap.wrap(text, 90 if max(text, default="") < "⺀" else 44) or [""]:
            ImageDraw.Draw(page).text((110, top), piece, 30, _font(size))
            top += size * 1.6 if piece else 18
    page = page.crop((0, 60, page.width, top + 50))
    page = page.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=240)
    grain = np.random.default_rng(0).normal(0, 6, page.size[::-1])
    grey = np.asarray(page.filter(ImageFilter.GaussianBlur(0.5))) + grain
    return Image.fromarray(grey.clip(0, 255).astype("uint8"))


def saved_as(kind, page):
    output = io.BytesIO()
    page.save(output, kind, resolution=_DPI, quality=60)
    return output.getvalue()
