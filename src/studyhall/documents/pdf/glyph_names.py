"""The sign that a glyph's name stands for: by Adobe's list, and by the names in TeX's fonts."""

import re

from fontTools import agl

_TEX = """
    diamondmath ⋄ circleminus ⊖ circledivide ⊘ circledot ⊙ circlecopyrt ◯ equivasymptotic ≍ precedesequal ⪯
    followsequal ⪰ lessmuch ≪ greatermuch ≫ follows ≻ arrownortheast ↗ arrowsoutheast ↘ arrownorthwest ↖
    arrowsouthwest ↙ similarequal ≃ prime ′ owner ∋ triangle △ triangleinv ▽ negationslash \u0338 mapsto ↦
    Rfractur ℜ Ifractur ℑ latticetop ⊤ unionmulti ⊎ turnstileleft ⊢ turnstileright ⊣ floorleft ⌊ floorright ⌋
    ceilingleft ⌈ ceilingright ⌉ angbracketleft ⟨ angbracketright ⟩ angleleft ⟨ angleright ⟩ bardbl ‖
    arrowbothv ↕ arrowdblbothv ⇕ wreathproduct ≀ coproduct ∐ unionsq ⊔ intersectionsq ⊓ subsetsqequal ⊑
    supersetsqequal ⊒ radicallow √ emptysetstress ∅ epsilon1 ϵ pi1 ϖ rho1 ϱ lscript ℓ dotlessj ȷ star ⋆
    arrowlefttophalf ↼ arrowleftbothalf ↽ arrowrighttophalf ⇀ arrowrightbothalf ⇁ arrowhookleft ↪
    arrowhookright ↩ triangleright ▷ triangleleft ◁ flat ♭ natural ♮ sharp ♯ slurbelow ⌣ slurabove ⌢
    vector \u20d7 visiblespace ␣ Delta Δ Omega Ω mu μ hat ˆ tilde ˜ contintegral ∮ vextendsingle |
    vextenddouble ‖ arrowvertex | arrowvertexdbl ‖ radicalbt √ parenlefttp ⎛ parenleftex ⎜ parenleftbt ⎝
    parenrighttp ⎞ parenrightex ⎟ parenrightbt ⎠ bracketlefttp ⎡ bracketleftex ⎢ bracketleftbt ⎣
    bracketrighttp ⎤ bracketrightex ⎥ bracketrightbt ⎦ bracelefttp ⎧ braceleftmid ⎨ braceleftbt ⎩ braceex ⎪
    bracerighttp ⎫ bracerightmid ⎬ bracerightbt ⎭ square □ squaresolid ■ squaresmallsolid ▪ squaredot ⊡
    squareplus ⊞ squareminus ⊟ squaremultiply ⊠ diamondsolid ◆ trianglesolid ▲ triangledownsld ▼
    trianglerightsld ▶ triangleleftsld ◀ forces ⊩ satisfies ⊨ defines ≜ check ✓ lessorequalslant ⩽
    greaterorequalslant ⩾ lessdblequal ≦ greaterdblequal ≧ lessorsimilar ≲ greaterorsimilar ≳
    precedesorcurly ≼ followsorcurly ≽ squareimage ⊏ squareoriginal ⊐ trianglerightequal ⊵
    triangleleftequal ⊴ dblarrowheadright ↠ dblarrowheadleft ↞ dblarrowleft ⇇ dblarrowright ⇉
    squiggleright ⇝ multimap ⊸ orunderscore ⊻ nand ⊼ measuredangle ∡ complement ∁ intercal ⊺
    multiopenleft ⋋ multiopenright ⋌ multicloseleft ⋉ multicloseright ⋊ harpoonupright ↾ circleR ®
    notlessequal ≰ notgreaterequal ≱ notfollows ⊁ notsimilar ≁ notapproxequal ≇ subsetnoteql ⊊
    supersetnoteql ⊋ notsubsetoreql ⊊ notsupersetoreql ⊋ notsubseteql ⊈ notsuperseteql ⊉ notbar ∤
    notshortbar ∤ notturnstile ⊬ notsatisfies ⊭ notarrowleft ↚ notarrowright ↛ notarrowboth ↮
    notdblarrowleft ⇍ notdblarrowright ⇏ notdblarrowboth ⇎ notexistential ∄ integerdivide ∖ lessdot ⋖
    greaterdot ⋗ planckover2pi ℏ planckover2pi1 ℏ beth ℶ
""".split()  # noqa: SIM905
_SIGNS = dict(zip(_TEX[::2], _TEX[1::2], strict=True))
_STROKE = re.compile(r"bracehtip\w+|radical(?:tp|vertex)|suppress|compwordmark|cwm")  # part of another sign
_VARIANT = re.compile(r"(?:[Bb]igg?|text|display|wide|wider|widest|oldstyle)\d*$")


def named_sign(name: str, font: str) -> str:
    """Empty if the name is unknown. A glyph that says nothing by itself is a space."""
    name = name.partition(".")[0]
    if _STROKE.fullmatch(name):
        return " "
    for spelling in (name, _VARIANT.sub("", name)):
        sign = _SIGNS.get(spelling) or agl.toUnicode(spelling, isZapfDingbats="dingbats" in font.lower())
        if sign and is_sign(sign):
            return str(sign)
    return ""


def is_sign(text: str) -> bool:
    """Not a control, a private code or the mark for an unknown character."""
    return bool(text) and "\ufffd" not in text and (text.isprintable() or text in "\xa0\xad")
