"""Files, folders and zips as programs, where no paper says whose they are."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from studyhall.core.errors import Refused
from studyhall.documents import SOURCE_LANGUAGES, Entry, collect, decode_text, suffix_of
from studyhall.exams.papers.program_files import is_file_name, joined_files
from studyhall.exams.papers.program_tests import LANGUAGE_NAMES


@dataclass(frozen=True)
class LooseProgram:
    name: str
    files: Sequence[Entry]
    """All that lie there, of which only the source files are read."""

    def read(self, language: str | None) -> tuple[str, str]:
        """Its language and text. `language` is for files whose names do not tell theirs."""
        found = Counter(filter(None, map(_language, self.files)))
        sources = [one for one in self.files if _language(one)]
        if found:
            language = "cpp" if "cpp" in found else found.most_common(1)[0][0]
            sources = [one for one in sources if _language(one) in (language, language == "cpp" and "c")]
        texts = [(one.path, decode_text(one.path, one.read())) for one in sources or self.files[:1]]
        if language is None or (not sources and len(self.files) > 1):
            raise Refused("exams.similar_not_a_program", name=self.name)
        if len(texts) == 1:
            return language, texts[0][1]
        named = {name if is_file_name(name) else str(at): text for at, (name, text) in enumerate(texts)}
        return language, joined_files(named)


def loose_programs(paths: Sequence[Path]) -> list[LooseProgram]:
    """Each path is a program, but a folder or zip that is given alone is a class."""
    paths = list({path.resolve(): path for path in paths}.values())
    names = [path.resolve().name if path.name in ("", "..") else path.name for path in paths]
    if len(set(names)) < len(names):
        names = [path.as_posix() for path in paths]
    if len(paths) == 1:
        entries = list(collect(paths))
        return list(_parts("", entries, 0)) if len(entries) > 1 else [LooseProgram(names[0], entries)]
    return [
        program
        for name, path in zip(names, paths, strict=True)
        for program in _whole_or_parts(name, list(collect([path])), 0)
    ]


def _parts(name: str, entries: Sequence[Entry], depth: int) -> Iterator[LooseProgram]:
    below: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        below[entry.path.split("/")[depth]].append(entry)
    wanted = {part: files for part, files in below.items() if any(map(_may_be_source, files))} or below
    for part, files in sorted(wanted.items()):
        inner = f"{name}/{part}" if name else part
        is_folder = all(one.path.count("/") > depth for one in files)
        if not is_folder:
            yield LooseProgram(inner, files)
        elif len(wanted) == 1 and not name:  # it only wraps the class
            yield from _parts(name, files, depth + 1)
        else:
            yield from _whole_or_parts(inner, files, depth + 1)


def _whole_or_parts(name: str, entries: Sequence[Entry], depth: int) -> Iterator[LooseProgram]:
    """A folder in which a source file's name comes twice holds several programs."""
    names = [one.name for one in entries if _language(one) and one.name not in ("__init__.py", "index.js")]
    yield from _parts(name, entries, depth) if len(set(names)) < len(names) else [LooseProgram(name, entries)]


def _may_be_source(entry: Entry) -> bool:
    """A zip that is still there could not be opened, which its owner should be told."""
    return bool(_language(entry)) or suffix_of(entry.path) == ".zip"


def _language(entry: Entry) -> str | None:
    language = SOURCE_LANGUAGES.get(suffix_of(entry.path))
    return language if language in LANGUAGE_NAMES else None
