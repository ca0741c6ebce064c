"""The front ends in a repository, and what their build set-up says: aliases, variables, translations."""

import json
import posixpath
import re
from collections.abc import Callable
from functools import cached_property

from studyhall.codedocs.analysis.sources import SourceFile, SourceTree

SCRIPT_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".mts", ".vue")
_ENV_FILES = (".env.example", ".env.production", ".env", ".env.dev", ".env.development")  # the last wins
_ENV_LINE = re.compile(r"""^[ \t]*(\w+)[ \t]*=[ \t]*["']?([^"'\s#]*)""", re.MULTILINE)
_PUBLIC_VARIABLE = ("VITE_", "VUE_APP_", "REACT_APP_", "NEXT_PUBLIC_", "NUXT_PUBLIC_", "UMI_APP_")
_PATH_ALIAS = re.compile(r'"([^"*]+?)(?:/\*)?"\s*:\s*\[\s*"([^"*]+?)(?:/?\*)?"')
_STORE_FILE = re.compile(r"(?:^|/)(?:stores?|vuex|models?)[/.]")
_BASE_URL = re.compile(r'"baseUrl"\s*:\s*"([^"]*)"')
_BUNDLER_ALIAS = re.compile(
    r"""["']?([@~#]?[\w/-]{0,40})["']?\s*[:,]\s*[\w.]{0,20}(?:resolve|join|URL)\([^'"()]{0,40}["']([^"']+)"""
)


class App:
    def __init__(self, root: str, files: dict[str, SourceFile]) -> None:
        self.root = root
        """Empty, or ending in a slash."""
        self.files = files
        self.scripts = [
            file
            for file in files.values()
            if file.name.endswith(SCRIPT_SUFFIXES) and ".min." not in file.name
        ]
        self.translate: Callable[[str], str] = lambda key: ""

    def text_of(self, name: str) -> str:
        file = self.files.get(self.root + name)
        return file.text if file else ""

    @cached_property
    def dependencies(self) -> dict[str, str]:
        try:
            manifest = json.loads(self.text_of("package.json"))
            return {**manifest.get("devDependencies", {}), **manifest.get("dependencies", {})}
        except (ValueError, AttributeError, TypeError):
            return {}

    def uses(self, *packages: str) -> bool:
        return any(package in self.dependencies for package in packages)

    @cached_property
    def stack(self) -> str | None:
        if any(file.name.endswith(".vue") for file in self.scripts):
            major = re.search(r"[23]", str(self.dependencies.get("vue", ""))[:3])
            return f"Vue {major[0]}" if major else "Vue"
        has_jsx = any(file.name.endswith((".jsx", ".tsx")) for file in self.scripts)
        return "React" if has_jsx or self.uses("react") else None

    @cached_property
    def env(self) -> dict[str, str]:
        """Only the variables that a bundler hands to the browser: the others may be secrets."""
        lines = (line for name in _ENV_FILES for line in _ENV_LINE.findall(self.text_of(name)))
        return {name: value for name, value in lines if name.startswith(_PUBLIC_VARIABLE)}

    @cached_property
    def configs(self) -> list[SourceFile]:
        wanted = re.compile(r"(?:\w+\.config\.\w+|config/(?:index|config|proxy)\.[jt]s|\.umirc\.[jt]s)")
        return [file for file in self.scripts if wanted.fullmatch(file.path.removeprefix(self.root))]

    @cached_property
    def stores(self) -> list[SourceFile]:
        return [file for file in self.scripts if _STORE_FILE.search(file.path)]

    @cached_property
    def components(self) -> dict[str, str]:
        """By name, the Vue components that a template may use with no import."""
        found = {}
        for file in self.scripts:
            if inside := re.search(r"components/(.+?)(?:/index)?\.vue$", file.path):
                for name in (inside[1], posixpath.basename(inside[1])):  # Nuxt puts the folders first
                    found["".join(word[:1].upper() + word[1:] for word in re.split("[-/]", name))] = file.path
        return found

    @cached_property
    def _aliases(self) -> list[tuple[str, str]]:
        found = [alias for file in self.configs for alias in _BUNDLER_ALIAS.findall(file.text)]
        for name in ("tsconfig.json", "tsconfig.app.json", "jsconfig.json"):
            config = self.text_of(name)
            base = match[1] if (match := _BASE_URL.search(config)) else "."
            found += [
                (alias, f"{base}/{to}") for alias, to in _PATH_ALIAS.findall(config.partition('"paths"')[2])
            ]
            found.append(("", base))
        found += [(alias, folder) for alias in ("@", "~", "/@", "") for folder in ("src", ".")]
        return [(alias.rstrip("/"), folder) for alias, folder in found]

    def resolve(self, specifier: str, importer: str) -> str | None:
        """The file that an import names, or None for a package."""
        if specifier.startswith("."):
            return self.find(posixpath.join(posixpath.dirname(importer), specifier))
        if not specifier or specifier in self.dependencies:
            return None
        for alias, folder in self._aliases:
            if not alias or specifier == alias or specifier.startswith(alias + "/"):
                target = f"{self.root}./{folder}/{specifier.removeprefix(alias)}"
                if path := self.find(target):
                    return path
        return None

    def find(self, target: str) -> str | None:
        target = posixpath.normpath(target)
        if target in self.files:
            return target if target.endswith((*SCRIPT_SUFFIXES, ".json")) else None
        stems = (target.removesuffix(".js"), target + "/index")
        return next((s + end for s in stems for end in SCRIPT_SUFFIXES if s + end in self.files), None)


def find_apps(tree: SourceTree) -> list[App]:
    """A file belongs to the nearest folder above it that has a `package.json`, or else a `src`."""
    roots = {
        path.removesuffix("package.json") for path, file in tree.files.items() if file.name == "package.json"
    }
    grouped: dict[str, dict[str, SourceFile]] = {}
    for path, file in tree.files.items():
        folders = (path[: slash.end()] for slash in reversed(list(re.finditer("^|/", path))))
        root = next((folder for folder in folders if folder in roots), None)
        if root is None:
            root = path[: source.start(1)] if (source := re.search("(?:^|/)(src/)", path)) else ""
        grouped.setdefault(root, {})[path] = file
    return [app for root, files in grouped.items() if (app := App(root, files)).stack]
