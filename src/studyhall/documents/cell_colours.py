"""The colours of a workbook's text and cells, which may be given by their place in a theme or a palette."""

import colorsys
from typing import Any

from lxml import etree

from studyhall.documents.colours import WHITE, Colour, blends_in, parse_colour

_THEME = ("lt1", "dk1", "lt2", "dk2", *(f"accent{number}" for number in range(1, 7)), "hlink", "folHlink")
_BLACK: Colour = (0, 0, 0)
_NAMED = {"white": WHITE, "black": _BLACK}


class Palette:
    def __init__(self, workbook: Any) -> None:
        self._indexed = [parse_colour(code[-6:]) for code in list(workbook._colors)[:64]] + [_BLACK, WHITE]
        self._theme: list[Colour | None] = [WHITE, _BLACK]
        parser = etree.XMLParser(resolve_entities=False, recover=True)
        if (theme := etree.fromstring(workbook.loaded_theme or b"<theme/>", parser)) is not None:
            found = [theme.find(f".//{{*}}clrScheme/{{*}}{name}/*") for name in _THEME]
            if given := [
                parse_colour(one.get("lastClr") or one.get("val")) for one in found if one is not None
            ]:
                self._theme = given

    def hides(self, ink: Any, fill: Any, overriding: str) -> bool:
        """`overriding` names the colour that the number format gives the text, if it does."""
        pattern = getattr(fill, "patternType", "gradient")
        behind = WHITE if pattern is None else self._colour(fill.fgColor) if pattern == "solid" else None
        is_automatic = ink is None or ink.type == "auto"
        colour = _NAMED.get(overriding) if overriding else _BLACK if is_automatic else self._colour(ink)
        return bool(colour and behind and blends_in(colour, behind))

    def _colour(self, given: Any) -> Colour | None:
        table = {"theme": self._theme, "indexed": self._indexed}.get(given.type, [])
        if given.type == "rgb":
            colour = parse_colour(given.rgb[-6:])
        else:
            colour = table[given.value] if 0 <= given.value < len(table) else None
        if not (colour and given.tint):
            return colour
        hue, light, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in colour))
        light += given.tint * (light if given.tint < 0 else 1 - light)
        red, green, blue = (round(255 * channel) for channel in colorsys.hls_to_rgb(hue, light, saturation))
        return red, green, blue
