"""Groups questions that name the same things."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from math import sqrt

from studyhall.knowledge.terms import parse_query

_ALIKE_ABOVE = 0.5
"""A cosine. `install Docker` and `install Redis` are exactly at it, and stay apart."""
_MOST_GROUPS_PER_TERM = 50
"""A word that starts more groups than this says little, and comparing them all would take quadratic time."""


@lru_cache(maxsize=20_000)
def _subject(text: str) -> frozenset[int]:
    query = parse_query(text)
    return frozenset(query.codes[query.is_subject].tolist())


def cluster(wordings: Iterable[str], course_title: str = "") -> list[list[str]]:
    """Each distinct wording once. It joins the group whose first wording it is most like, if alike enough.

    The commonest wordings come first and start the groups. The words of the course's title do not count.
    """
    everywhere = _subject(course_title)
    counts = Counter(wordings)
    groups: list[list[str]] = []
    sizes: list[int] = []
    groups_with: dict[int, list[int]] = defaultdict(list)
    for wording in sorted(counts, key=lambda text: (-counts[text], len(text), text)):
        subject = _subject(wording) - everywhere or _subject(wording)
        shared = Counter(index for term in subject for index in groups_with[term][:_MOST_GROUPS_PER_TERM])
        likeness = {index: count / sqrt(len(subject) * sizes[index]) for index, count in shared.items()}
        nearest = max(sorted(likeness), key=likeness.__getitem__, default=None)
        if nearest is not None and likeness[nearest] > _ALIKE_ABOVE:
            groups[nearest].append(wording)
            continue
        for term in subject:
            groups_with[term].append(len(groups))
        groups.append([wording])
        sizes.append(len(subject))
    return groups
