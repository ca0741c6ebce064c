"""The terms by which passages are indexed and questions are asked, as 32-bit codes."""

import re
import zlib
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from studyhall.core.language import HAN
from studyhall.core.text import STOP_WORDS, fold, sentences, stem, words

Codes = NDArray[np.uint32]
BREAK = 0
"""Ends each sentence in a passage's codes. The first sentence is the headings above the passage."""

_HAN_RUN = re.compile(f"[{HAN}]{{2,}}")
_HAN = re.compile(f"[{HAN}]")
_CAMEL_CASE = re.compile(r"(?<![A-Za-z])[A-Z]*[a-z]+(?:[A-Z]+[a-z]*)+")
_HUMP = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_OPERATOR = re.compile(r"(?<![:/*=<>+-])(?://|\*\*|[=!<>+:]=|->|=>|&&|<<|(?<![\d%])%)(?![/*=<>])")

# English stop words that are also keywords, and the signs that a question means the keyword.
_KEYWORDS = frozenset("and as do for from having if in is on or this with where".split())  # noqa: SIM905
_NAMED_KEYWORD = re.compile(
    r"[`'\"“‘](\w+)[`'\"”’]"
    r"|\b(\w+)[ -](?:statement|loop|keyword|operator|clause|block|else|vs\b|versus)"
    r"|\b(?:vs\.?|versus|between|keyword|does) (\w+)\b"
)
# How students wrap a question. These words say nothing of its subject.
_CHAT = frozenset(
    stem(word)
    for word in """
    hi hello hey thanks thank please pls sorry sir teacher professor um uh ok okay so just really actually
    basically exactly quite still again also even maybe bit little quick question wondering wonder confused
    confusing understand explain tell show teach know want need trying try help someone anyone us m t ve ll re
    don doesn didn isn dont im whats mean meaning work happen supposed way thing stuff something kind about
    some any example sure idea stuck lost dumb stupid guys difference vs versus many much
    老师 你好 您好 您 谢谢 麻烦 不好意思 想 问 问问 想问 请教 知道 不 没 不太 太 不是 不懂 懂 明白 理解 搞不懂 清楚
    还是 有点 一直 到底 究竟 其实 就是 那么 然后 能不能 能否 可不可以 是不是 有没有 应该 该 需要 帮 帮忙 给 讲 讲讲
    讲解 说 说说 解释 介绍 告诉 意思 啥 咋 干嘛 干什么 怎么办 回事 怎么回事 区别 不同 里 里面 中 时候 时 个 些 下 嘛
    哈 哦 嗯 用来 用 做 例子 举个 才能 才 又 还 很 东西 哪一 哪种 何时 几
    """.split()  # noqa: SIM905
)
# Words that any subject has. A small course may lack them by chance, which must not make them look rare.
_GENERAL = frozenset(
    stem(word)
    for word in """
    use get got give go make made put take keep let see look say said come turn find check call called write
    one two other another same different own each every all both no not only just too more most less out up
    down off over back instead without inside after before between during while because good better best
    right wrong correct possible allowed able like new long often there here now first last ever always never
    使用 得到 获取 拿到 写 用法 方法 办法 实现 进行 操作 让 把 弄 搞 到 去 来 上 后 前 出 出来 成 两个 两 多 多个 每个
    所有 一样 自己 别的 其他 这样 这种 那种 比较 好 最好 更 最 没有 不能 不用 不会 作用 问题 情况 叫 指 算 一种 一次
    """.split()  # noqa: SIM905
)
_CHAT_WEIGHT = 0.15
_GENERAL_WEIGHT = 0.5
_PAIR_WEIGHT = 0.4
_MAX_QUERY_CHARACTERS = 2000


@dataclass(frozen=True)
class Query:
    codes: Codes
    """Each distinct term, sorted."""
    weights: NDArray[np.float64]
    is_subject: NDArray[np.bool_]
    """The term is a word that says what the question is about."""
    is_chinese: NDArray[np.bool_]
    neighbours: frozenset[tuple[int, int]]
    """The terms that follow each other in the question."""


def passage_codes(headings: str, text: str) -> Codes:
    codes: list[int] = []
    for sentence in (headings, *sentences(text)):
        codes += [_code(word) for word in words(sentence) if word not in STOP_WORDS or word in _KEYWORDS]
        codes += map(_code, _spelling_terms(sentence) + _character_pairs(sentence))
        codes.append(BREAK)
    return np.array(codes, np.uint32)


def parse_query(text: str) -> Query:
    text = clip_query(text)
    found = words(text)
    keywords = _keywords_meant(text, found)
    kept = [word for word in found if word not in STOP_WORDS or word in keywords]
    said = [word for word in kept if stem(word) not in _CHAT] or kept
    subject = [word for word in said if stem(word) not in _GENERAL] or said
    weighted = (
        dict.fromkeys(_character_pairs(text), _PAIR_WEIGHT)
        | dict.fromkeys(kept, _CHAT_WEIGHT)
        | dict.fromkeys(said + _spelling_terms(text), _GENERAL_WEIGHT)
        | dict.fromkeys(subject + _OPERATOR.findall(text), 1.0)
    )
    terms = sorted({_code(term): (term, weight) for term, weight in weighted.items()}.items())
    return Query(
        codes=np.array([code for code, _ in terms], np.uint32),
        weights=np.array([weight for _, (_, weight) in terms]),
        is_subject=np.array([weight == 1 for _, (_, weight) in terms], np.bool_),
        is_chinese=np.array([bool(_HAN.search(term)) for _, (term, _) in terms], np.bool_),
        neighbours=frozenset(pairwise(map(_code, kept))),
    )


def rarity(counts: NDArray[np.int64], passages: int) -> NDArray[np.float64]:
    """BM25's inverse document frequency."""
    return np.log((np.maximum(passages, counts) + 1) / (counts + 0.5))


def clip_query(text: str) -> str:
    """Pasted code or a traceback comes between a question's opening and its point, so both ends are kept."""
    half = _MAX_QUERY_CHARACTERS // 2
    return text if len(text) <= _MAX_QUERY_CHARACTERS else f"{text[:half]}\n{text[-half:]}"


def _keywords_meant(text: str, found: list[str]) -> frozenset[str]:
    if _HAN.search(text) or all(word in STOP_WORDS for word in found):
        return _KEYWORDS
    return _KEYWORDS & {word for groups in _NAMED_KEYWORD.findall(fold(text)) for word in groups}


def _spelling_terms(text: str) -> list[str]:
    """Operators, and the words inside `read_csv` and `ArrayList`."""
    humps = [hump.lower() for name in _CAMEL_CASE.findall(text) for hump in _HUMP.findall(name)]
    joined = [word for word in re.findall(r"\w+", text.lower(), re.ASCII) if "_" in word.strip("_")]
    parts = humps + [part for name in joined for part in name.split("_")]
    return [part for part in parts if len(part) > 1 and part not in STOP_WORDS] + _OPERATOR.findall(text)


def _character_pairs(text: str) -> list[str]:
    """Chinese is also matched two characters at a time, since no two texts are cut into words alike."""
    return [f"·{run[start : start + 2]}" for run in _HAN_RUN.findall(text) for start in range(len(run) - 1)]


@lru_cache(maxsize=20_000)
def _code(term: str) -> int:
    return zlib.crc32(stem(term).encode(errors="replace")) or 1
