"""Sets aside the parts of an answer that can earn nothing from the offline judge."""

import re
from dataclasses import dataclass

from studyhall.core.language import HAN
from studyhall.core.text import STOP_WORDS, find_quote, fold, words
from studyhall.evidence.instructions import find_instructions
from studyhall.evidence.offline.admissions import admits_ignorance
from studyhall.evidence.offline.contradiction import stance
from studyhall.evidence.offline.statements import FORMULA, Word, all_words, read_statements
from studyhall.evidence.protocol import outside_limits
from studyhall.evidence.spans import blank_out, clause_spans
from studyhall.evidence.verdicts import Flag, JudgingTask, Span

_ASKS_TO_EXPLAIN = re.compile(
    r"\b(?:why|how(?! many| much)|explain|describe|differences?|compare|discuss|happens?|mean|purpose|role)\b"
    r"|为什么|为何|如何|怎[么样]|简述|阐述|描述|解释|说明|区别|比较|原理|过程|流程|作用|原因|特点|[讲说谈][讲说谈一]|介绍"
)
_ASKS_TO_NAME = re.compile(r"^(?:(?:what|which) (?!is|does)\w+s|list|name|enumerate)\b|列[举出]")
_SEPARATOR = re.compile(rf"[,，、;；。/|\n]|\.(?!\w)|(?<=[{HAN}])\s+(?=[{HAN}])")
_SHORTEST_QUESTION = 8


@dataclass(frozen=True)
class Screened:
    original: str
    text: str
    """The answer with spaces in place of what cannot earn. Blank if nothing can."""
    flags: tuple[Flag, ...]
    instructions: tuple[Span, ...]


def screen(task: JudgingTask, answer: str) -> Screened:
    if limit := outside_limits(answer):
        return Screened(answer, "", (limit,), ())
    key = "\n".join((task.reference, *task.points))
    # A question on prompt injection may have such a sentence as its right answer.
    instructions = [span for span in find_instructions(answer) if not find_quote(answer[slice(*span)], key)]
    admissions = [
        (start, end)
        for start, end in clause_spans(answer)
        if admits_ignorance(clause := answer[start:end])
        and not (_is_a_bare_no(task, clause) or _is_said_by(key, clause))
    ]
    text = blank_out(answer, instructions + admissions)
    copy = find_quote(task.question, text) if len(task.question) >= _SHORTEST_QUESTION else None
    text = blank_out(text, [copy] if copy else [])

    flags: list[Flag] = ["instruction"] if instructions else []
    if admissions:
        flags.append("unsure")
    fault = _fault(task, text, copied=copy is not None)
    if fault:
        flags.append(fault)
    # Teachers do give marks for bare keywords, unless a rubric has asked for statements.
    is_void = fault == "question_copied" or (fault and task.is_rubric)
    return Screened(answer, "" if is_void else text, tuple(flags), tuple(instructions))


def _is_a_bare_no(task: JudgingTask, clause: str) -> bool:
    """不会 is both "I cannot do it" and "no, it will not"."""
    return stance(clause) is not None and any(
        stance(text) is not None for text in (task.reference, *task.points)
    )


def _is_said_by(key: str, clause: str) -> bool:
    """`pass`, `next` and 跳过 are answers too."""
    said = set(words(clause))
    clauses = (set(words(key[start:end])) for start, end in clause_spans(key))
    return any(said <= own and len(own - said - STOP_WORDS) <= 1 for own in clauses)


def _fault(task: JudgingTask, text: str, copied: bool) -> Flag | None:
    if (copied and not words(text)) or _restates_question(task, text):
        return "question_copied"
    return "keywords_only" if _wants_statements(task) and _is_keywords(task, text) else None


def _restates_question(task: JudgingTask, text: str) -> bool:
    asked, said = ({word.sense for word in all_words(part)} for part in (task.question, text))
    wanted = {word.sense for point in task.points for word in all_words(point)}
    if len(wanted - asked) < 2 or said & (wanted - asked) or stance(text) is not None:
        return False  # choosing among the question's own words can be a full answer
    repeated = len(said & asked)
    return repeated >= max(2, 0.75 * len(asked)) and len(said - asked) <= 0.15 * repeated


def _wants_statements(task: JudgingTask) -> bool:
    if _is_list(task.reference):
        return False
    question = fold(task.question).strip()
    if _ASKS_TO_NAME.search(question) and not _ASKS_TO_EXPLAIN.search(question):
        return False
    lengths = sorted(len(all_words(point)) for point in task.points)
    shortest_statement = 2 if _ASKS_TO_EXPLAIN.search(question) else 4
    return lengths[len(lengths) // 2] >= shortest_statement and (len(lengths) > 1 or shortest_statement == 2)


def _is_list(text: str) -> bool:
    sizes = [size for item in _SEPARATOR.split(text) if (size := sum(map(_is_name, all_words(item))))]
    if len(sizes) < 3:
        return False
    # Two words may be a name ("call stack") or a statement ("列表可变"), so it takes single words to tell.
    return sizes.count(1) >= 0.5 * len(sizes) and sum(sizes) <= 1.7 * len(sizes)


def _is_name(word: Word) -> bool:
    """Not a number, a variable or a formula: a list of results is no list of keywords."""
    return not word.key.startswith(FORMULA) and not re.fullmatch(r"[\d.]*[a-z]?", word.text)


def _gives_results(text: str) -> bool:
    """A yes or no, or mostly numbers and formulas: terse, but not a list of keywords."""
    said = all_words(text)
    return stance(text) is not None or 4 * sum(word.is_value for word in said) >= len(said)


def _is_keywords(task: JudgingTask, text: str) -> bool:
    spoken = words(text)
    if _gives_results(text) or sum(word in STOP_WORDS for word in spoken) > 0.2 * len(spoken):
        return False
    claims = [{word.key for word in claim.words} for point in task.points for claim in read_statements(point)]
    statements = [{word.key for word in statement.words} for statement in read_statements(text)]
    if _is_list(text):
        return not any(
            len(claim) > 1 and claim <= statement for claim in claims for statement in statements
        ) or (len(statements) == 1)
    # A run of the key's words, drawn from several of its claims, with no grammar between them.
    if len(statements) != 1 or len(spoken) < 4 or not text.isascii() or STOP_WORDS & set(spoken):
        return False
    said = statements[0]
    touched = [claim for claim in claims if claim & said]
    known = set().union(*touched, (word.key for word in all_words(task.question)))
    return (
        len(said & known) >= 0.7 * len(said)
        and not any(said & known <= claim for claim in touched)
        and not all(claim <= said for claim in touched)
    )
