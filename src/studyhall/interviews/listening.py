"""Understands what the student said: a request such as "say that again", or an answer to be judged."""

import re
from statistics import fmean

from studyhall.core.language import Language
from studyhall.core.text import fold
from studyhall.evidence import Judge
from studyhall.interviews.experience import mark_aspects
from studyhall.interviews.schemas import Action, Mark, Question, Reply, Said, Stage
from studyhall.interviews.tagging import Tag, tag_answer
from studyhall.llm import Caller

_LONGEST_REQUEST = 80
_POLITE = re.compile(
    r"\b(?:sorry|please|excuse me|um+|ok(?:ay)?|thanks|thank you|(?:can|could|would|may) (?:you|we|i)"
    r"|let'?s|i(?:'d like| want) to|for now|now|here|really)\b"
    r"|不好意思|抱歉|麻烦|谢谢|请|能不能|可不可以|可以|能|您|你|我想|我们|暂时|先|一下|[吗吧呢啊了]|[^\w']"
)
_REQUESTS: dict[Action, str] = {
    "repeat": r"(?:repeat|rephrase)(?:that|it|thequestion)?(?:again)?"
    r"|say(?:that|it)?again|pardon(?:me)?|comeagain"
    r"|whatwasthequestion(?:again)?|whatdoyoumean|"
    r"i(?:didn't|don't)(?:catch|get|understand)(?:that|thequestion)"
    r"|(?:我?没太?[听看][清懂]楚?(?:问题|题目?)?)?(?:(?:再|重新)[说问讲]一[遍次]|重复(?:一遍)?(?:问题|题目)?)?"
    r"|什么意思",
    "skip": r"(?:skip|pass)(?:on)?(?:it|this|that)?(?:one|question)?|next(?:one|question)?|moveon"
    r"|(?:这[道个]?题?)?(?:跳过|过)(?:这[道个]?题?)?|下一[题个]|换一?[个道]?题?",
    "end": r"(?:end|stop|finish|quit)(?:the|this)?interview"
    r"|(?:提前)?(?:结束|停止|退出)面试|面试(?:就)?到[这此]里?(?:为止)?",
}
_NO_QUESTIONS = re.compile(
    r"(?:no(?:pe|thing|ne)?(?:more|else|further)?(?:questions?)?(?:fromme)?|not|that'?s(?:all|it)|that(?:is|was)all|i'?m(?:good|fine|done)"
    r"|allgood|bye|i(?:have|don'thave)(?:no|any)(?:more)?(?:questions?)?"
    r"|我?没有?(?:什么|别的|其他)?(?:问题|想问的)?|不用|就这些|好的|再见)*"
)
_EXCELLENT, _ADEQUATE = 0.8, 0.3


def action_of(said: Said, stage: Stage) -> Action:
    """A request counts only if it is the whole message, so "skip lists are…" stays an answer."""
    if said.action != "answer" or len(said.text) > _LONGEST_REQUEST:
        return said.action
    bare = _POLITE.sub("", fold(said.text).replace("’", "'"))
    for action, pattern in _REQUESTS.items():
        if bare and re.fullmatch(pattern, bare):
            return action
    return "skip" if stage == "closing" and _NO_QUESTIONS.fullmatch(bare) else "answer"


async def judge_reply(
    question: Question, point: int | None, text: str, *, judge: Judge, caller: Caller, language: Language
) -> Reply:
    """An answer to a follow-up is tagged on the `point` that was asked for, and may earn the others too."""
    asked = question.text if point is None else question.points[point].follow_up or question.text
    points = [one.text for one in question.points]
    tagged = await tag_answer(asked, points, text, judge=judge, caller=caller, language=language)
    judgement, tag = tagged.judgement, tagged.tag
    marks = tuple(Mark(state=one.state, credit=one.credit, quote=one.quote) for one in judgement.verdicts)
    gave_up = "unsure" in judgement.flags
    if question.aspects and judgement.method != "model":
        marks = mark_aspects(question, judgement.judged_text)
        tag = _tag(fmean(mark.credit for mark in marks), gave_up)
    if point is not None:
        tag = "excellent" if marks[point].state == "met" else _tag(marks[point].credit, gave_up)
    return Reply(
        action="answer",
        text=text,
        tag=tag,
        marks=marks,
        method=judgement.method,
        fallback_used=judgement.fallback_used,
    )


def _tag(share: float, gave_up: bool) -> Tag:
    if share >= _ADEQUATE:
        return "excellent" if share >= _EXCELLENT else "adequate"
    return "no_answer" if gave_up else "weak"
