"""Which section a heading opens. It is told by its words, so that every file format gives the same."""

import re

from studyhall.core.text import fold
from studyhall.resumes.schemas import Section

_QUALIFIERS = (
    r"(?:my|selected|key|core|main|relevant|recent|personal|professional|programming|technical"
    r"|academic|other|additional|side"
    r"|notable|featured|work|career|industry|research|teaching|software|个人|主要|核心|相关|专业|其他"
    r"|代表|精选|我的|掌握)*"
)
_NAMES: dict[Section, str] = {
    "personal": "contacts?(?:info(?:rmation)?|details|me)?|info(?:rmation)?|details|基本(?:信息|资料"
    "|情况)|信息|资料|联系方式",
    "summary": "summary|profile|objective|about(?:me)?|overview|statement|highlights|strengths"
    "|evaluation|specialty"
    "|简介|概述|总结|优势|特长优势|亮点|评价|自我(?:评价|介绍|描述)|关于我|求职(?:意向|目标)",
    "education": "education(?:al)?(?:background|history)?|school(?:ing)?|training|studies"
    "|qualifications|coursework"
    "|教育(?:背景|经历|经验)?|学历|学校|学习经历|培训经历|主修课程",
    "projects": "projects?(?:experiences?|work|history)?|portfolio|opensource(?:contributions)?|works"
    "|项目(?:经[历验]|实践|作品|介绍)?|作品集?|开源(?:项目|贡献|经历)|科研(?:经历|项目)",
    "experience": "experiences?|employment(?:history)?|history|career|background|jobs?"
    "|internships?(?:experiences?)?|work|leadership"
    "|volunteering|activities|(?:工作|实习|实践|职业|校园|在校|社团|任职)(?:经[历验]|履历)?|社会实践|经历",
    "skills": "skills?(?:set|summary)?|technologies|tools|(?:tech|technology)?stack|competenc(?:ies"
    "|e)|expertise"
    "|proficiencies|languages|(?:职业|技术|it)?(?:技能|能力)(?:清单|特长|证书|专长)?|技术栈|技术|专长",
    "awards": "awards?|honou?rs?|certifications?|certificates?|achievements|publications|patents"
    "|(?:invited)?talks"
    "|(?:荣誉|奖励|奖项|获奖|证书|资格){1,2}(?:情况|经历)?|论文|专利|语言能力",
    "aside": "hobb(?:y|ies)|interests|references?|referees|(?:兴趣|爱好){1,2}",
}
_PATTERNS = {section: re.compile(f"{_QUALIFIERS}(?:{names})") for section, names in _NAMES.items()}
_HINTS: dict[Section, str] = {
    "projects": r"\bprojects\b|\bi(?:'ve| have)? (?:built|made)$|的项目$|^项目.{0,2}[历验示况绩]$",
    "skills": r"\b(?:skills|toolbox|toolkit|technologies)\b|\bi (?:know|use)$|技能|的技术$|^技术.?[力长]$",
    "education": r"\beducation\b|\bstudied$|教育.{0,3}[历景况训]$|^学[历习业]",
    "experience": r"\b(?:experience|employment|positions|worked)$|^(?:任职|工作|实习"
    r"|从业).{0,2}[况历验]$|经历$",
}
_NUMBER = re.compile(r"^\W*(?:[一二三四五六七八九十]|\d{1,2})[、.) ]")
_LONGEST = 45


def section_named(text: str) -> Section | None:
    """Also for `教育背景 EDUCATION`, `Skills & Tools` and `专 业 技 能`."""
    if len(text) > _LONGEST:
        return None
    folded = _NUMBER.sub("", fold(text))
    parts = re.split(r" and |[&/|与及和]|(?<=[^ -~])\W*(?=[a-z])", folded)
    sections = [_section(re.sub(r"[\W_]", "", part)) for part in parts if re.search(r"\w", part)]
    return sections[0] if sections and all(sections) else None


def section_hinted(text: str) -> Section | None:
    """For a heading in the writer's own words, such as `做过的项目` or `Where I have worked`."""
    folded = fold(text).strip(": ")
    if re.search(r"[\d,.:;|()\t]", folded) or len(folded) > (28 if folded.isascii() else 8):
        return None
    return next((section for section, hint in _HINTS.items() if re.search(hint, folded)), None)


def _section(letters: str) -> Section | None:
    return next((section for section, pattern in _PATTERNS.items() if pattern.fullmatch(letters)), None)
