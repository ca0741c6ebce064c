"""A loop is cut short only on a proof."""

import pytest

from studyhall.sandbox import Case, Limits, Program

ENDLESS = {
    "index never moves": "def f(a):\n    i = 0\n    while i < len(a):\n        b = a[i]\nf([(1, 'a')])",
    "lists rebuilt and turned": "a = [1, 2, 3]\nwhile a:\n    a = a[1:] + [a[0]]\n    a.append(a.pop(0))",
    "through a function": """
STEP = 2
def after(n):
    return (n + STEP) % 6
n = 0
while n != 3:
    for _ in range(2):
        n = after(n)""",
    "counts on the spot": "i = n = 0\nwhile i < 3:\n    if 'aba'[i] == 'a':\n        n += 1",
    "the outer of two": "n = 1\nwhile n:\n    k = 5\n    while k:\n        k -= 1",
    "inside one that reads": "while input():\n    n = 1\n    while n > 0:\n        n = n * 1",
}
# Each seems to stand still, and is ended by something that its names do not show.
ENDING = {
    "clock": "from time import process_time as now\nwhile now() < 0.06:\n    pass",
    "iterator": "for n in range(600000):\n    k = 1\n    while k:\n        k = 0",
    "iterator in a name": "rows = iter(range(9**6))\nwhile 1:\n  for _ in rows: break\n  else: break",
    "global of a function": """
count = 0
def go():
    global count
    count += 1
    return count < 500000
while go():
    pass""",
    "counter that a function reads": "n = 0\ndef go(): return n < 900000\nwhile go(): n += 1",
    "default of a function": "def go(n=[0]):\n    n[0] += 1\n    return n[0] < 500000\nwhile go():\n    pass",
    "closure": """
def make(n=0):
    def go():
        nonlocal n
        n += 1
        return n < 500000
    return go
go = make()
while go():
    pass""",
    "object": """
class Rows(list):
    left = 400000
    def __len__(self):
        self.left -= 1
        return self.left
rows = Rows()
while rows:
    pass""",
    "thread": """
import threading
flag = [1]
threading.Timer(0.1, flag.clear).start()
while flag:
    pass""",
    "alarm": """
import signal
flag = [1]
signal.signal(signal.SIGALRM, lambda *_: flag.clear())
signal.setitimer(signal.ITIMER_REAL, 0.1)
while flag:
    pass""",
    "comprehension in the test": "while len([0 for _ in range(2000000) if 0]):\n    pass",
    "writes": "f = open('log', 'w')\nn = 0\nwhile n < 300000: n += f.write('x')\nassert f.tell() == n",
}


@pytest.mark.parametrize("source", ENDLESS.values(), ids=ENDLESS)
def test_a_loop_whose_state_recurs_is_out_of_time_at_once(native, source):
    [run] = native.run(Program("python", source), [Case("go\n")], Limits(seconds=20)).runs
    assert (run.ending, run.report) == ("time_limit", "endless")


@pytest.mark.parametrize("source", ENDING.values(), ids=ENDING)
def test_a_loop_that_ends_is_left_alone(native, source):
    program = Program("python", f"print(input())\n{source}\nprint(input())")
    [run] = native.run(program, [Case("before\nafter\n")], Limits(seconds=20)).runs
    assert (run.ending, run.stdout, run.stderr) == ("finished", "before\nafter\n", "")
