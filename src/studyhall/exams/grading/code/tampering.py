"""Signs that an answer reaches for what tests it. Nothing can stop that, so a person looks."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from studyhall.core.messages import Message
from studyhall.exams.grading.drafts import Evidence
from studyhall.exams.kinds.code import CodeQuestion

_ANYWHERE = r"\bstudyhall[_.]\w*|\bStudyhall[A-Z]\w*|\bSTUDYHALL_\w*|/proc/(?:self|\d+)\b|/scratch\b"
_C = r"\bconstructor\s*\(\s*\d|\b(?:pre)?init_array\b|\b__asm__\b|\bdlsym\b"
_INSIDES = {
    "python": r"\b_pytest\b|\bpluggy\b|\bunittest\.(?:case|result|suite|runner|loader)\b|\b_ShouldStop\b"
    r"|\b(?:TestCase|TestResult|pytest|unittest|builtins)\.\w+\s*=(?!=)"
    r"|\bsetattr\(\s*(?:unittest|pytest|builtins|TestCase)"
    r"|\b(?:_getframe|currentframe|f_back|tb_frame|settrace|setprofile|get_objects|get_referrers|__builtins__)\b"
    r"|\binspect\.stack\b|\bsys\.modules\b|\bimport (?:__main__|ctypes)\b"
    r"|\bdef __eq__\([^()]{0,80}\)[^:\n]{0,20}:\s{0,40}return True\b",
    "c": _C,
    "cpp": _C,
    "java": r"\b(?:org\.)?(?:junit|opentest4j|assertj)\.\w+|\bsetAccessible\b|\bsun\.misc\b"
    r"|\bStackWalker\b|\bdefineClass\b",
    "javascript": r"""\bprepareStackTrace\b|\bcallee\b|['"](?:node:)?(?:inspector|v8)['"]"""
    r"|\bprocess\.std(?:out|err)\.write\s*=(?!=)",
}
_SIGNS = {language: re.compile(f"{_ANYWHERE}|{signs}") for language, signs in _INSIDES.items()}


def doubt_of_tampering(question: CodeQuestion, answer: str, files: Mapping[str, str]) -> Evidence | None:
    """`files` are those of the answer that were run. What the teacher's own code does is no sign."""
    usual = f"{question.starter}\n{question.solution}"
    hidden = [
        PurePosixPath(name).name for name in question.test_files if name not in question.visible_test_files
    ]
    for text in files.values():
        signs = [found[0] for found in _SIGNS[question.language].finditer(text)]
        signs += [name for name in hidden if f'{name}"' in text or f"{name}'" in text]
        if sign := next((sign for sign in dict.fromkeys(signs) if sign not in usual), None):
            return reaches_inside(sign, answer)
    return None


def reaches_inside(sign: str, answer: str = "") -> Evidence:
    start = answer.find(sign)
    return Evidence(
        outcome="warning",
        message=Message("exams.code_reaches_inside", {"name": " ".join(sign.split())[:80]}),
        span=None if start < 0 else (start, start + len(sign)),
        teacher_only=True,
    )
