"""Files whose name and contents disagree about the student, as after a copied or unedited header."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from studyhall.core.messages import Message
from studyhall.core.text import fold
from studyhall.documents import SOURCE_LANGUAGES, TABLE_SUFFIXES, suffix_of
from studyhall.exams.sheets.names import is_named_in
from studyhall.exams.sheets.paths import Form, PathClues, form_of, is_like, opens_with_year, read_path
from studyhall.exams.sheets.schema import Sheet


@dataclass(frozen=True, eq=False)
class Claims:
    written: Sheet
    """As its contents have it."""
    named: Sheet
    """As its path alone has it."""
    owned: Sheet
    """By its contents, else by its path."""

    @cached_property
    def clues(self) -> PathClues:
        return read_path("" if suffix_of(self.path) in TABLE_SUFFIXES else self.path)

    @property
    def path(self) -> str:
        return self.written.source

    @property
    def number(self) -> str:
        return fold(self.written.student_id or "")

    @property
    def is_confirmed(self) -> bool:
        """Whether the path has the number that is written in the file."""
        whole = rf"(?<!\d)0*{re.escape(self.number.lstrip('0') or '0')}(?!\d)"
        return bool(self.number) and re.search(whole, fold(self.path)) is not None


def settled(files: Sequence[Claims], roster: Mapping[str, str]) -> list[Sheet]:
    """Each file's sheet. None bears a number that may be a classmate's, so none is joined to theirs."""
    batch = _Batch(files, roster)
    return [batch.settled(file) for file in files]


class _Batch:
    def __init__(self, files: Sequence[Claims], roster: Mapping[str, str]) -> None:
        self._roster = roster
        self._enrolled = {
            _key(_words_in(name)): name for name in roster.values() if not re.search(r"\d", name)
        }
        self._bearers: dict[str, set[str]] = defaultdict(set)
        """The numbers that paths give to each name."""
        self._homes: dict[str, set[str]] = defaultdict(set)
        """For each number, the numbers in the paths of the files that bear it."""
        self._signers: dict[str, set[str]] = defaultdict(set)
        """For each number in a path, the numbers written in its files."""
        self._people: dict[str, set[str]] = defaultdict(set)
        self._copies: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        for file in files:
            own = fold(file.named.student_id or "")
            if own and file.named.name:
                self._bearers[fold(file.named.name)].add(own)
            self._homes[fold(file.owned.student_id or "")].add(own)
            self._signers[own].update(filter(None, [file.number]))
            self._people[fold(file.owned.student_id or "")].update(_person(file)[:1])
            for mark in _marks(file):
                self._copies[file.number, mark].setdefault(_wording(file.path), file.path)

    def settled(self, file: Claims) -> Sheet:
        if suffix_of(file.path) in TABLE_SUFFIXES or file.is_confirmed:
            return file.owned
        if not file.number:
            return self._by_name(file)
        if file.named.student_id and (sheet := self._by_number(file, file.named.student_id)):
            return sheet
        return self._by_person(file)

    def _by_name(self, file: Claims) -> Sheet:
        """The number is the path's, and the name within may be a classmate's."""
        name, number = file.written.name, fold(file.owned.student_id or "")
        others = self._bearers.get(fold(name or ""), set()) - {number}
        is_own = is_named_in(name, file.path) or is_named_in(name, self._roster.get(number, ""))
        if not (number and others) or is_own:
            return file.owned
        return _in_conflict(file, file.owned.student_id, file.named.name)

    def _by_number(self, file: Claims, named: str) -> Sheet | None:
        """None if the path's number is no student's."""
        is_listed, is_named_listed = file.number in self._roster, fold(named) in self._roster
        is_alike = is_like(named, file.number)
        is_common = len(self._homes[file.number] - {fold(named), ""}) > 0
        has_name = any(one.text == named and one.name and one.alone for one in file.clues.numbers)
        is_plain = form_of(named) != Form.SHORT and not file.named.possible_ids
        signers = self._signers[fold(named)]
        if len(signers) > 1 and fold(named) not in signers and not is_common:  # their class's
            is_rival = False
        elif is_alike:
            is_rival = is_plain or has_name or is_common
        else:  # an upload's or a scanner's number, unless it is the better of the two
            is_better = has_name or opens_with_year(named) or is_common
            is_rival = is_plain and is_better and not (is_listed or opens_with_year(file.number))
        if not (is_rival or is_named_listed):
            return None
        if file.written.student_id in file.written.possible_ids and not (is_alike or is_listed):
            return file.named.model_copy(update={"name": file.written.name or file.named.name})
        is_program = suffix_of(file.path) in SOURCE_LANGUAGES
        is_claimed = is_common or fold(named) in self._homes or "" in self._homes[file.number]
        if is_program or is_claimed or is_named_listed:
            return _in_conflict(file, named, file.named.name)
        return _in_conflict(file, file.written.student_id, file.written.name)

    def _by_person(self, file: Claims) -> Sheet:
        """The number is from within, and the path may name someone else."""
        name = file.written.name or self._roster.get(file.number)
        if is_named_in(name, file.path):
            return file.owned
        person = next(iter(_person(file)), None)
        words = _words_in(file.path)
        runs = [words[at : at + size] for size in (3, 2, 1) for at in range(len(words))]
        keys = [_key(run) for run in [*([fold(one)] for one in _person(file)), *runs]]
        listed = [self._enrolled[key] for key in keys if key in self._enrolled]
        if listed and not is_named_in(listed[0], self._roster.get(file.number, "")):
            return _in_conflict(file, None, listed[0])
        if person and len(self._people[file.number]) > 1 and not listed:
            return _in_conflict(file, None, person)
        for mark in _marks(file):
            copies = self._copies[file.number, mark]
            if other := next((path for words, path in copies.items() if words != _wording(file.path)), None):
                conflict = Message("exams.sheet_owner_shared", {"number": file.number, "name": other})
                return _in_conflict(file, None, file.named.name).model_copy(update={"conflict": conflict})
        return file.owned


def _in_conflict(file: Claims, student_id: str | None, name: str | None) -> Sheet:
    numbers = [file.named.student_id, file.written.student_id]
    claims = {
        "named": " ".join(filter(None, [numbers[0], file.named.name or (None if student_id else name)])),
        "written": " ".join(filter(None, [numbers[1], file.written.name])),
    }
    return file.written.model_copy(
        update={
            "student_id": student_id,
            "name": name,
            "possible_ids": tuple(filter(None, numbers)),
            "conflict": Message("exams.sheet_owner_conflict", claims),
        }
    )


def _person(file: Claims) -> list[str]:
    """Whom the path names, nearest the file first."""
    if file.clues.account:
        return [file.clues.name or file.clues.account]
    return list(file.clues.people)


def _marks(file: Claims) -> list[str]:
    """What two students' programs may share: their code, or their file's name in a folder each."""
    texts = sorted(f"{key} {answer.text}" for key, answer in file.written.answers.items() if answer.text)
    name = PurePosixPath(file.path).name
    if not (file.number and texts) or name.startswith("__") or suffix_of(name) not in SOURCE_LANGUAGES:
        return []
    return ["\n".join(texts), f"{name} {sorted(file.written.answers)}"]


def _words_in(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", fold(text))


def _key(words: list[str]) -> str:
    return " ".join(sorted(words))


def _wording(path: str) -> str:
    return re.sub(r"[\W\d_]|副本|copy", "", fold(str(PurePosixPath(path).with_suffix(""))))
