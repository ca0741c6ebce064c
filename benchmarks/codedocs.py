"""Times `studyhall codedocs` on a Java project: python benchmarks/codedocs.py REPO [--scale]"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from studyhall.codedocs.analysis.sources import SourceTree

STUDYHALL = str(Path(sys.executable).with_name("studyhall"))
ROUNDS = 3
COPIES = 10
PARSED = (".java", ".js", ".vue", ".xml")
PARSE_ONLY = """
import sys, tree_sitter as ts, tree_sitter_html, tree_sitter_java, tree_sitter_javascript
grammars = (tree_sitter_html, tree_sitter_java, tree_sitter_javascript)
html, java, js = (ts.Parser(ts.Language(grammar.language())) for grammar in grammars)
for path in open(sys.argv[1], encoding="utf-8").read().splitlines():
    parser = java if path.endswith(".java") else js if path.endswith(".js") else html
    for node in parser.parse(open(path, "rb").read()).root_node.children:
        if node.type == "script_element":
            js.parse(node.children[1].text)
"""


def measure(*command):
    """Seconds on the clock, seconds of CPU, and peak megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def enlarge(tree, target):
    """Copies with packages, routes and tables of their own, so that they do not collapse into one."""
    sql = "\n".join(file.text for file in tree.ending(".sql"))
    tables = re.compile(r"\b(" + "|".join(set(re.findall(r"(?i)create table\W+(\w+)", sql))) + r")\b")
    packages = (re.search(r"^package (\w+\.\w+)", file.text, re.MULTILINE) for file in tree.ending(".java"))
    package = next(filter(None, packages))[1]
    for copy in range(COPIES):
        for file in tree.ending(*PARSED, ".sql", ".json", ".yml", ".development"):
            text = tables.sub(rf"\1_{copy}", file.text).replace(package, f"{package}{copy}")
            text = re.sub(r'^(@RequestMapping\("/(?:admin/|wx/)?)', rf"\1c{copy}/", text, flags=re.MULTILINE)
            if "/api/" in file.path and file.name.endswith(".js"):
                text = re.sub(r"(url: ['\"`]/)", rf"\1c{copy}/", text)
            path = target / f"copy{copy}" / file.path
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", type=Path)
    parser.add_argument("--scale", action="store_true", help=f"also run on {COPIES} times the project")
    arguments = parser.parse_args()
    tree = SourceTree(arguments.repo)
    with tempfile.TemporaryDirectory() as folder:
        listing, out, large = (Path(folder, name) for name in ("files", "out", "large"))
        listing.write_text("\n".join(str(tree.root / file.path) for file in tree.ending(*PARSED)), "utf-8")
        run = (STUDYHALL, "codedocs", tree.root, "-o", out, "--yes")
        commands = {
            "parse only": (sys.executable, "-c", PARSE_ONLY, listing),
            "cold run": run,
            "rerun": run,
            "--help": (STUDYHALL, "--help"),
        }
        # As for an installed package, modules are compiled once: in the first round, which is not the best.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(Path(folder, "compiled"))
        rounds = []
        for _ in range(ROUNDS):
            rounds.append({name: measure(*command) for name, command in commands.items()})
            shutil.rmtree(out)
        best = {name: [*map(min, *(one[name] for one in rounds))] for name in commands}
        ratios = [("cold run", "parse only"), ("rerun", "cold run"), ("rerun", "--help")]
        if arguments.scale:
            enlarge(tree, large)
            best["enlarged"] = measure(STUDYHALL, "codedocs", large, "-o", out, "--yes")
            ratios.append(("enlarged", "cold run"))
    print(f"{'':<24}{'clock':>8}{'CPU':>8}{'MB':>8}   load average {os.getloadavg()[0]:.1f}")
    for name, figures in best.items():
        print(f"{name:<24}" + "".join(f"{figure:8.2f}" for figure in figures))
    for top, bottom in ratios:
        print(
            f"{f'{top} / {bottom}':<24}"
            + "".join(f"{a / b:8.2f}" for a, b in zip(best[top], best[bottom], strict=True))
        )


if __name__ == "__main__":
    main()
