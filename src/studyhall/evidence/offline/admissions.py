"""Tells when a clause says "I don't know", in any of the ways that people do."""

import re

from studyhall.core.text import fold

_ENGLISH = (
    r"\bi\b.{0,25}(?:n['’]?t|not|never|no)\b.{0,16}\b(?:know|remember|recall|sure|idea|clue|learn(?:ed|t)?"
    r"|stud(?:y|ied)|covered|heard|familiar|explain|answer|tell you|understand|understood|think of)\b",
    r"\bi(?:['’]ve| \w+)? (?:forg[eo]t(?:ten)?|give up)\b",
    r"(?:\bi(?:['’]ve| have)?(?: never|n['’]t| not)|^\W*(?:never|haven['’]t)) (?:\w+ )?"
    r"(?:used|done|built|tried|touched|heard|seen|worked|read|looked|reached|got(?:ten)? to|come across)\b",
    r"\b(?:drawing an? (?:\w+ )?blank|mind(?:['’]s| \w+){1,2} blank|beats me"
    r"|not my (?:thing|area|strong)|be guessing|escapes me)\b",
    r"\bi['’](?:d|ll) (?:have|need) to look\b|\bi['’]m (?:stuck|stumped|blanking)\b",
    r"^\W*(?:(?:uh|um|hm+|honestly|really)\W+)*(?:sorry|no (?:idea|clue|answer)|not (?:sure|answered)"
    r"|(?:do ?n['’o]?t|can['’]?t) (?:know|remember)|dunno|idk|n/a)\b",
    r"^\W*(?:so )?(?:(?:let['’]s|(?:can|could) (?:we|i)|i['’]ll(?: have to)?|please) )?"
    r"(?:skip|pass|move on|next|leave it)(?: (?:on|it|this|that|one|question|please))*\W*$",
)
_CHINESE = (
    r"(?:^\W*|我.{0,6}|这[个题块道].{0,4}|真的?|确实|完全)"
    r"(?:不太?(?:知道|清楚|懂|熟悉?|会)|忘记?了|放弃)[了啊诶呢呀吧]?\W*$",
    r"(?:^\W*|我.{0,8}|这[个题块道].{0,4})没有?(?:怎么)?(?:学|用|看|听说?|接触|做|了解|复习|准备|研究)[过到]",
    r"记不太?[清得住]|不记得|想不起|[答说]不[上出]来|不太?了解\W*$|不太(?:清楚|懂)|没太?[看听]懂|还没学",
    r"^\W*(?:(?:可以|能不?能?|先)?(?:跳过|换一?[个题道]{1,2})|过|下一[题个]|未作答|不好意思|抱歉)[吧吗]?\W*$",
)
_ADMISSION = re.compile("|".join(f"(?:{pattern})" for pattern in (*_ENGLISH, *_CHINESE)))
_SUPPOSING = re.compile(r"\b(?:when(?:ever)?|if|unless|where|until) i\b|(?:如果|假如|要是)我")
"""As in "I use it when I don't know the size", which is an answer."""


def admits_ignorance(clause: str) -> bool:
    found = _ADMISSION.search(folded := fold(clause))
    return found is not None and not _SUPPOSING.search(folded, 0, found.end())
