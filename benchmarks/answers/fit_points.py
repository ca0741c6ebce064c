"""Fits the weights in `evidence/offline/point_credit.py`, and shows what the shipped ones give.

Run it after changing an offline measure or the default encoder: `python benchmarks/answers/fit.py`.
"""

import asyncio
from pathlib import Path
from statistics import fmean

import numpy as np
import yaml

from studyhall.encoder import load_encoder
from studyhall.evidence import Judge, JudgingTask
from studyhall.evidence.offline.encoder_likeness import CentredEncoder, LikenessMeter
from studyhall.evidence.offline.guards import screen
from studyhall.evidence.offline.point_credit import WEIGHTS, traits
from studyhall.evidence.offline.statements import all_words
from studyhall.evidence.offline.term_coverage import PointTerms
from studyhall.llm import Caller

RIDGE = 3


def examples(centred, task, answers):
    meter, terms = LikenessMeter(centred, task), PointTerms(task)
    for labels, answer in answers:
        if (text := screen(task, answer).text).strip():
            [measured] = meter.measure([text])
            for label, covered, likeness in zip(
                labels, terms.coverage(all_words(text)), measured, strict=True
            ):
                yield [*traits(covered, likeness.tokens), int(label)]


def logistic_regression(rows, labels):
    penalty = RIDGE * np.diag(rows.var(axis=0))
    weights = np.zeros(rows.shape[1])
    for _ in range(20):
        chances = 1 / (1 + np.exp(-rows @ weights))
        curvature = rows.T * (chances * (1 - chances)) @ rows + penalty
        weights -= np.linalg.solve(curvature, rows.T @ (chances - labels) + penalty @ weights)
    return weights


def main():
    encoder = load_encoder()
    centred, judge = CentredEncoder(encoder), Judge(encoder)
    table, wrong, right = [], [], []
    for item in yaml.safe_load(Path(__file__).with_name("fitting.yaml").read_text(encoding="utf-8")):
        task = JudgingTask(item["question"], tuple(item["points"]))
        table += examples(centred, task, item["answers"])
        for labels, answer in item["answers"]:
            [judgement] = asyncio.run(judge.judge(task, [answer], caller=Caller(), language="en"))
            if len(set(labels)) == 1:
                (right if "1" in labels else wrong).append(fmean(one.credit for one in judgement.verdicts))
    table = np.array(table, dtype=float)
    print("fitted ", tuple(logistic_regression(table[:, :-1], table[:, -1]).round(1).tolist()))
    print("shipped", WEIGHTS)
    for name, shares in (("wrong", wrong), ("right", right)):
        over = sum(share > 0.5 for share in shares)
        print(f"{len(shares)} wholly {name} answers: mean share {fmean(shares):.2f}, {over} over half")


if __name__ == "__main__":
    main()
