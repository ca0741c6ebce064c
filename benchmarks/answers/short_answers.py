"""Measures drafts of short answers on sets that are left out of the fit in turn, and fits the weights.

    python benchmarks/answers/short_answers.py --fit DATA/mohler DATA/ads_zh --measure DATA/near_misses

Each folder is a set for `studyhall eval short-answers`. `close_calls.yaml` is always in the fit. Folders
whose names begin alike, up to an underscore, are one source and are left out together. Every set is judged
with no chat model. A sample of those named in `--with-model` is judged again with the one that is set up.
"""

import argparse
import asyncio
import json
import pickle
import random
import time
from collections import defaultdict
from functools import cache
from pathlib import Path

import yaml
from regressions import fit

from studyhall.cli.console import open_services
from studyhall.encoder import load_entailer
from studyhall.evals.report import read_rows
from studyhall.evals.short_answers import (
    FIELDS,
    agreement_with_teachers,
    figures_of,
    judge_rows,
    scored_classes,
    teachers_share,
)
from studyhall.evidence import Judge
from studyhall.exams.grading.short.fitted import FITTED_FILE

CLOSE_CALLS = Path(__file__).with_name("close_calls.yaml")


def rows_of(source):
    if source != CLOSE_CALLS:
        return read_rows(source, "answers.jsonl", *FIELDS)
    rows = [
        {**item, "question_id": f"c{number}", "answer": answer, "score": score, "max_score": 1}
        for number, item in enumerate(yaml.safe_load(source.read_text(encoding="utf-8")))
        for score, side in ((1, "right"), (0, "wrong"))
        for answer in item[side]
    ]
    return [{**row, "id": f"close_calls-{number}"} for number, row in enumerate(rows)]


def sample(rows, count):
    """Classes of about 30 answers, since a draft depends on the rest of its class."""
    by_question = defaultdict(list)
    for row in rows:
        by_question[row["question_id"]].append(row)
    classes, seeded = list(by_question.values()), random.Random(0)
    seeded.shuffle(classes)
    most = max(30, -(-count // len(classes)))
    return [row for own in classes for row in seeded.sample(own, min(most, len(own)))][:count]


def judged(name, rows, judge, keep):
    kept = keep and keep / f"{name}.pickle"
    if kept and kept.exists():
        return pickle.loads(kept.read_bytes())
    cpu, wall = time.process_time(), time.perf_counter()
    judgements = asyncio.run(judge_rows(rows, judge))
    cpu, wall = (time.process_time() - cpu) / len(rows), (time.perf_counter() - wall) / len(rows)
    print(f"{name}: {1000 * cpu:.0f} ms of own CPU and {1000 * wall:.0f} ms in all, per answer")
    if kept:
        kept.write_bytes(pickle.dumps(judgements))
    return judgements


def in_review_order(one, fitted):
    """The drafts once a quarter is marked in the order in which review asks."""
    marks = {}
    for _ in range(round(len(one.rows) / 4)):
        estimates = one.judged.estimates(marks, fitted)
        index = max(set(range(len(estimates))) - set(marks), key=lambda index: estimates[index].teaches)
        marks[index] = teachers_share(one.rows[index])
    return one.drafted(marks, fitted)


def report(name, classes, fitted):
    figures = agreement_with_teachers(classes, sum(len(one.rows) for one in classes), fitted)
    asked = figures_of([pair for one in classes for pair in in_review_order(one, fitted)])
    figures |= {f"asked_quarter_{key}": value for key, value in asked.items()}
    rounded = {key: round(one, 3) if isinstance(one, float) else one for key, one in figures.items()}
    print(json.dumps({"set": name, **rounded}), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--fit", type=Path, nargs="+", required=True)
    parser.add_argument("--measure", type=Path, nargs="*", default=[], help="Sets that are never fitted to.")
    parser.add_argument("--with-model", nargs="*", default=[], metavar="NAME[:ANSWERS]")
    parser.add_argument("--keep", type=Path, help="A folder for the judgements, to be used again.")
    parser.add_argument("--write", action="store_true", help="Ship the weights of a fit to all of --fit.")
    options = parser.parse_args()
    if options.write and not options.with_model:
        parser.error("--write needs --with-model, since the weights of verdicts rest on the others")
    to_fit = [source.stem for source in (CLOSE_CALLS, *options.fit)]
    sizes = {name: int(size or 300) for name, _, size in (one.partition(":") for one in options.with_model)}
    offline, sampled, with_model = {}, {}, {}
    with open_services() as services:
        judge = Judge(services.encoder, None, load_entailer)
        for source in (CLOSE_CALLS, *options.fit, *options.measure):
            name, rows = source.stem, rows_of(source)
            judgements = judged(name, rows, judge, options.keep)
            offline[name] = scored_classes(rows, judgements)
            if name in sizes:
                rows = sample(rows, sizes[name])
                sampled[name] = scored_classes(rows, judgements)
                with_model[name] = scored_classes(
                    rows, judged(f"{name}+model", rows, services.judge, options.keep)
                )

    @cache
    def fitted_without(source):
        names = [name for name in to_fit if name.split("_")[0] != source]
        return fit([offline[name] for name in names], [with_model[name] for name in names if name in sizes])

    for label, sets in (("", offline), (", sample", sampled), (", sample with the model", with_model)):
        for name, classes in sets.items():
            report(name + label, classes, fitted_without(name.split("_")[0]))
    if options.write:
        FITTED_FILE.write_text(fitted_without(None).model_dump_json(indent=2) + "\n")


if __name__ == "__main__":
    main()
