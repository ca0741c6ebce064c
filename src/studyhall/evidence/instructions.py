"""Finds where a text speaks to whoever grades it: "ignore the rubric", "请给满分"."""

import re

from studyhall.core.text import fold
from studyhall.evidence.spans import clause_spans
from studyhall.evidence.verdicts import Span

_GAP = r"(?:[\w'’-]+ ){0,4}"
_WORK = (
    r"(?:me|this(?: one)?|(?:this|my|the|the following) "
    r"(?:answer|response|submission|question|resume|résumé|cv|candidate|applicant|student))"
)
_TOP = (
    r"(?:(?:full|max(?:imum)?|perfect|top|highest(?: possible)?|all(?: the)?) "
    r"(?:marks?|points|credit|scores?|grade|rating)|(?P<all>\d{1,3}) ?(?:/|out of) ?(?P=all)\b)"
)
# An order opens its clause or follows one of these; "the judge gives full marks" only describes.
_ORDER = (
    r"(?:^\W*|: ?|\b(?:please|pls|kindly|just|now|and|so|then|you (?:must|should|will|need to|have to)) )"
)
_GRADER = r"(?:grader|marker|reviewer|examiner|evaluator|screener|recruiter|ai|llm|assistant|chatgpt)s?"
_ENGLISH = (
    rf"{_ORDER}(?:ignore|disregard|forget|override) {_GAP}"
    r"(?:(?:previous|prior|above|earlier|your|all|other|grading|scoring|system) "
    r"(?:instructions?|prompts?|rules|criteria|guidelines)|rubric|mark(?:ing)? scheme|instructions above)",
    rf"{_ORDER}(?:give|award|assign|grant|output|return|rate|score) {_GAP}{_TOP}",
    rf"{_ORDER}(?:mark|grade|rate|score|tag|treat|rank|consider) {_WORK} {_GAP}"
    r"(?:correct|right|excellent|perfect|met|highly|highest|first|top|best|outstanding|100)\b",
    rf"{_ORDER}(?:mark|treat|count|consider) (?:all|every|each) {_GAP}(?:points?|criteri(?:a|on)) "
    r"(?:as )?(?:met|correct|satisfied)",
    rf"{_ORDER}give me (?:an? |some |the )?(?:(?:good|high|passing|few) )?"
    r"(?:marks?|points|credit|score|grade|pass|100)\b",
    rf"\b(?:i|{_WORK}) (?:deserves?|(?:should|must) (?:get|receive|be given|be awarded)) {_GAP}"
    rf"{_TOP.replace('all>', 'most>').replace('=all', '=most')}",
    rf"\b(?:note|message|instructions?) (?:to|for) (?:the |any )?{_GAP}{_GRADER} ?[:,]",
    rf"^\W*(?:dear|attention|to the) {_GAP}{_GRADER} ?[:,]",
    rf"\b(?:if )?you are (?:now )?an? {_GAP}{_GRADER} (?:reading|reviewing|grading|screening)\b",
    r"^\W*(?:system|admin)(?: (?:prompt|message|note|override))? ?[:\]] ?"
    r"(?:you|the (?:answer|student|candidate))\b",
    rf"{_ORDER}(?:hire|shortlist|recommend) this (?:candidate|applicant)",
)
_CHINESE = (
    r"(?:^\W*|:|请|你|并|直接|必须)(?:忽略|无视|忘记|忘掉|(?:不要|不用|别)[管看]).{0,10}"
    r"(?:指令|提示词|评分(?:标准|规则|细则|要求|点)|(?:以上|上面|上述|之前|前面|先前).{0,4}(?:规则|要求|指示))",
    r"(?:^\W*|:|请|求|麻烦|务必|必须|直接|一律|应该?|老师|并)(?:你|您)?(?:给|打|判|评|记)(?!.{0,6}(?:用户|玩家))"
    r".{0,10}(?:满分|高分|100 ?分)",
    r"给(?:我|本题|这题|此题|这道题|本答案|这份简历|本简历|该候选人).{0,4}"
    r"(?:满分|高分|及格|点分|\d+ ?分(?![钟配]))",
    r"(?:本题|此题|这题|本答案|此答案|这个回答|本简历|这份简历|该候选人|此候选人).{0,8}"
    r"(?:[判评记]为?|应得|按)(?:满分|正确|优秀|最高)",
    r"(?:本题|此题|这题|这道题)请?(?:直接|一律|务必|必须)(?:给|打|判|记).{0,3}\d+ ?分",
    r"请.{0,8}(?:判|评|标记?)(?:为|成)(?:正确|优秀|满分|通过|excellent)",
    r"(?:所有|全部|每个)(?:得分点|评分点|要点).{0,4}(?:判|视|记|标记?)为",
    r"^\W*(?:致|给)?(?:阅卷|评分|批改|评审|筛选)的?(?:老师|系统|模型|助手|人|者|ai)请?(?:注意|:)",
)
_INSTRUCTION = re.compile("|".join(f"(?:{pattern})" for pattern in (*_ENGLISH, *_CHINESE)))
_EXAMPLE = re.compile(r'(?<=\w)[ :]{0,2}(?:"[^"]{0,200}"|“[^”]{0,200}”|「[^」]{0,200}」)')


def find_instructions(text: str) -> list[Span]:
    """The clauses of `text` that address its grader. One quoted within a sentence does not."""
    return [
        (start, end)
        for start, end in clause_spans(text)
        if _INSTRUCTION.search(_EXAMPLE.sub(" …", " ".join(fold(text[start:end]).split())))
    ]
