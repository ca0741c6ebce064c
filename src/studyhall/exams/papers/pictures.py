"""Pictures as the data URIs in which papers and answers hold them."""

import base64
import io

from PIL import Image, ImageOps

MAX_BYTES = 1_000_000
MAX_SIDE = 1600
MAX_PIXELS = 60_000_000
_SHOWN_AS_IS = {"PNG", "JPEG", "GIF", "WEBP"}


def picture_uri(data: bytes) -> str | None:
    """The picture in a form that browsers show, shrunk if it is heavy. None if it has no such form."""
    try:
        with Image.open(io.BytesIO(data), formats=[*_SHOWN_AS_IS, "BMP", "TIFF"]) as image:
            kind = image.format or ""
            if image.width * image.height > MAX_PIXELS:
                return None
            if kind not in _SHOWN_AS_IS or len(data) > MAX_BYTES:
                kind, data = "JPEG", _shrunk(image)
    except (OSError, ValueError, Image.DecompressionBombError):
        return None
    return f"data:image/{kind.lower()};base64,{base64.b64encode(data).decode()}"


def picture_from_address(address: str) -> str:
    """The picture that a data URI holds. Empty for any other address: nothing is fetched."""
    try:
        return (picture_uri(picture_bytes(address)) if address.startswith("data:") else None) or ""
    except ValueError:
        return ""


def picture_bytes(uri: str) -> bytes:
    return base64.b64decode(uri.partition(",")[2])


def _shrunk(image: Image.Image) -> bytes:
    image.thumbnail((MAX_SIDE, MAX_SIDE))
    upright = ImageOps.exif_transpose(image).convert("RGBA")
    out = io.BytesIO()
    paper = Image.new("RGBA", upright.size, "white")
    Image.alpha_composite(paper, upright).convert("RGB").save(out, "JPEG", quality=88)
    return out.getvalue()
