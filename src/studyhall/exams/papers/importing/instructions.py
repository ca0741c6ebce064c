"""Tells an instruction on how to answer from an answer.

An answer says something of the subject. An instruction is made of nothing but words about answering.
"""

import re

_FORM = (
    r"answers?|responses?|sentences?|paragraphs?|words|examples?|reasons?|reasoning|diagrams?|sketch|drawings?"
    r"|specific|precise|concise|brief|briefly|concisely|thorough|details?|detailed|explanations?|justification"
    r"|bullets?|points|working|prose|english|pseudocode|legibly|neatly|evidence"
)
_DIRECTS = (
    r"be|use|keep|write|give|include|provide|support|illustrate|add|cite|mention|answer|respond|limit|aim|try"
    r"|enough|sufficient|suffices?|fine|needed|required|expected|necessary|optional|welcome|allowed|please"
    r"|maximum|max|minimum|only|will do"
)
_BETWEEN = (
    r"an?|the|your|you|it|its|is|are|in|with|of|to|for|and|or|as|at|if|no|not|than|each|per|own|may|can|should"
    r"|will|do|least|most|more|fewer|few|about|under|up|one|two|three|four|five|single|full|complete|short|clear"
    r"|plain|simple|concrete|possible|code|yourself|helps|where|some|\d+"
)
_FORM_ZH = (
    r"作答|回答|答案|答出|[写列]出|列举|说明|阐述|论述|自己的(?:话|语言)|句话|[实示举]例|例子|画图|图示|示意图|要点|理由"
    r"|字数|字以[内上]|字左右|简[洁明要]|扼要|言简意赅|条理|分[点条]|伪代码|[写答](?=.{0,2}[点条])"
)
_BETWEEN_ZH = (
    r"[\d一二两三四五几]|至少|最[少多]|不少于|不超过|不限|即可|可以?|加以|进行|结合|辅助|具体|适当|必要时|尽量|力求|清[晰楚]"
    r"|无需|不必|需要?|只|请|用|以|每|各|点|条|个|种|并|或|和|的|要|应|须|附|配|举|实际|代码|语言|文字|中文|英文"
)
_ENGLISH = re.compile(rf"\b(?:{_FORM}|{_DIRECTS}|{_BETWEEN})\b|\W", re.I)
_CHINESE = re.compile(rf"{_FORM_ZH}|{_BETWEEN_ZH}|\W")
_SAYS_TO_ANSWER = re.compile(
    r"\W*(?:从|结合|围绕|根据|按)[^，。：:]{1,40}(?:作答|回答)\W*"
    r"|\W*(?:support|illustrate|back up|base|limit) your (?:answer|response)\b[^:]*",
    re.I,
)


def is_instruction(sentence: str) -> bool:
    if len(sentence) > 200:
        return False
    if not _ENGLISH.sub("", sentence):
        rest, forms = re.subn(rf"(?i)\b(?:{_FORM})\b", "", sentence)
        return bool(forms and re.search(rf"(?i)\b(?:{_DIRECTS})\b", rest))
    if not _CHINESE.sub("", sentence):
        return bool(re.search(_FORM_ZH, sentence)) and len(sentence.strip("。. ")) > 3
    return bool(_SAYS_TO_ANSWER.fullmatch(sentence))
