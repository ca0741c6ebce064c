"""Programs for the tests of copying: one that was copied, its disguise, and others of about its size."""

import random

ORIGINAL = """\
def parse(line):
    name, _, marks = line.partition(":")
    return name.strip(), [int(mark) for mark in marks.split(",") if mark]

def grade(marks):
    best = 0
    total = 0
    for i in range(len(marks)):
        total += marks[i]
        if marks[i] > best:
            best = marks[i]
    return (total - best * 0.375) / max(len(marks) - 1, 1)

table = {}
for _ in range(int(input())):
    name, marks = parse(input())
    table[name] = round(grade(marks), 2)
for name in sorted(table, key=table.get, reverse=True):
    print(name.ljust(12), "avrage <b>", table[name])
"""
DISGUISED = """\
# 成绩统计
def spare(a, b):
    while b:
        a, b = b, a % b
    return a

def mean_of(xs):
    acc = 0
    top = 0
    unused = len(xs) * 42
    k = 0
    while k < len(xs):
        acc = acc + xs[k]
        if (top < xs[k]): top = xs[k]
        k += 1
    if False:
        print("debug", acc)
    return (acc - top*0.375) / max(len(xs)-1, 1)

def split_up(s):
    who, _, rest = s.partition(':')
    return who.strip(), [int(r) for r in rest.split(',') if r]

result = {}
for n in range(int(input())):
    who, xs = split_up(input())
    result[who] = round(mean_of(xs), 2)
for who in sorted(result, key=result.get, reverse=True):
    print(who.ljust(12), 'avrage <b>', result[who])
"""


def unrelated(seed, statements=14):
    rng = random.Random(seed)
    lines = ["v0 = int(input())"]
    for at in range(statements):
        call, sign = rng.choice(["abs", "int", "round", "float"]), rng.choice(["+", "-", "*", "//", "%", "^"])
        lines.append(f"v{at + 1} = {call}(v{at} {sign} {rng.randrange(999)}) + {rng.randrange(999)}")
    return "\n".join([*lines, f"print(v{statements})\n"])
