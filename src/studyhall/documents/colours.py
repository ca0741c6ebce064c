"""Whether text can be seen against what is behind it."""

Colour = tuple[int, int, int]

WHITE: Colour = (255, 255, 255)
TINY_POINTS = 4.0
"""Text smaller than this cannot be read on paper."""

_LEAST_CONTRAST = 1.2  # pale grey (#DDD) on white has 1.36


def parse_colour(text: str | None) -> Colour | None:
    """The colour written `RRGGBB`, `#RRGGBB` or `#RGB`."""
    digits = (text or "").strip().removeprefix("#")
    try:
        red, green, blue = bytes.fromhex("".join(d * 2 for d in digits) if len(digits) == 3 else digits)
    except ValueError:
        return None
    return red, green, blue


def blends_in(colour: Colour, background: Colour) -> bool:
    darker, lighter = sorted((_luminance(colour), _luminance(background)))
    same_hue = max(abs(ours - theirs) for ours, theirs in zip(colour, background, strict=True)) < 48
    return same_hue and (lighter + 0.05) / (darker + 0.05) < _LEAST_CONTRAST


def notable(colour: Colour | None) -> str | None:
    """`RRGGBB`, or None for black and the dark greys that pasted text brings along."""
    if colour is None or (max(colour) < 0x60 and max(colour) - min(colour) < 0x20):
        return None
    return bytes(colour).hex().upper()


def _luminance(colour: Colour) -> float:
    red, green, blue = (float((channel / 255) ** 2.2) for channel in colour)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
