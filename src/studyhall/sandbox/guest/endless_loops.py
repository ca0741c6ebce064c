"""Ends a Python program as out of time as soon as one of its loops is proved endless.

The proof is that the loop's whole state comes round again. It is sought in a forked copy with no open files,
so a program for which none is found goes on as if nothing had happened.
"""

import _ast
import _signal  # type: ignore[import-not-found]
import gc
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:  # at run time the host puts this file before this one
    from types import CodeType, FrameType
    from typing import Any, NoReturn

    from studyhall.sandbox.guest.pure_loops import LoopState, code_in, nodes_in

assert sys.platform == "linux"

PROVED, UNPROVED, NO_SUCH_LOOP = 70, 71, 72
MOST_LOOPS = 3
MOST_ROUNDS = 100
SEARCH_SECONDS = 0.02
CO_OPTIMIZED = 1


def listen_for_doubt(source: str, code: "CodeType", report: int) -> None:
    """The supervisor signals a program that has computed for a while. Others ignore that signal."""

    def on_doubt(_: int, frame: "FrameType") -> None:
        try:
            is_proved = _is_undisturbed() and _is_endless(source, code, frame)
        except Exception:
            return
        if is_proved:
            os.write(report, b"endless")
            os.kill(os.getpid(), _signal.SIGKILL)

    _signal.signal(_signal.SIGURG, on_doubt)
    _signal.siginterrupt(_signal.SIGURG, False)


def _is_undisturbed() -> bool:
    """Another thread, an alarm or a tracer could end the loop from outside it."""
    usual = (_signal.SIGURG, _signal.SIGINT)
    timers = (_signal.ITIMER_REAL, _signal.ITIMER_VIRTUAL, _signal.ITIMER_PROF)
    monitoring = getattr(sys, "monitoring", None)
    return not (
        len(os.listdir("/proc/self/task")) > 1  # noqa: PTH208
        or sys.gettrace()
        or sys.getprofile()
        or (monitoring and any(map(monitoring.get_tool, range(6))))
        or gc.callbacks
        or any(_signal.getitimer(timer)[0] for timer in timers)
        or any(
            callable(_signal.getsignal(number)) for number in range(1, _signal.NSIG) if number not in usual
        )
    )


def _is_endless(source: str, code: "CodeType", frame: "FrameType") -> bool:
    """In the copy this returns False, and the program runs on there under the watch of `_follow`."""
    for depth in range(MOST_LOOPS):
        copy = os.fork()
        if copy == 0:
            try:
                os.closerange(0, 64)
                gc.disable()
                _signal.setitimer(_signal.ITIMER_PROF, SEARCH_SECONDS)  # which ends the copy
                _follow(source, code, frame, depth)
            except BaseException:
                os._exit(UNPROVED)
            return False
        status = os.waitstatus_to_exitcode(os.waitpid(copy, 0)[1])
        if status in (PROVED, NO_SUCH_LOOP):
            return status == PROVED
    return False


def _follow(source: str, code: "CodeType", innermost: "FrameType | None", depth: int) -> None:
    """Traces the loop that is `depth` from the innermost, until it is left or its state recurs."""
    tree = compile(source, "", "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
    codes = list(code_in(code))
    loops = [node for node in nodes_in(tree) if isinstance(node, _ast.While)]
    running: list[tuple[FrameType, Any]] = []
    while innermost and len(running) <= depth:
        if any(innermost.f_code is one for one in codes):
            running += [(innermost, loop) for loop in reversed(loops) if _is_within(innermost, loop)]
        innermost = innermost.f_back
    if len(running) <= depth:
        os._exit(NO_SUCH_LOOP)
    frame, loop = running[depth]
    state, seen = LoopState(loop, tree, codes), set[object]()
    state.take(frame)  # what is not pure must not run in the copy at all
    # The state is taken at the loop's first line, where nothing must be left half evaluated.
    is_head_plain = loop.test.end_lineno == loop.lineno and not any(
        isinstance(node, _ast.ListComp) and node.lineno == loop.lineno for node in nodes_in(loop)
    )
    if not is_head_plain or not (frame.f_code.co_flags & CO_OPTIMIZED or frame.f_locals is frame.f_globals):
        os._exit(UNPROVED)

    def on_step(_: "FrameType", event: str, __: object) -> "Any":
        try:
            if event != "line" or not _is_within(frame, loop) or len(seen) > MOST_ROUNDS:
                os._exit(UNPROVED)
            if frame.f_lineno == loop.lineno:
                if (now := (frame.f_lasti, state.take(frame))) in seen:
                    _conclude()
                seen.add(now)
        except BaseException:
            os._exit(UNPROVED)
        return on_step

    def on_call(called: "FrameType", *_: object) -> None:
        if not any(called.f_code is one for one in codes):
            os._exit(UNPROVED)

    frame.f_trace = on_step
    sys.settrace(on_call)


def _is_within(frame: "FrameType", loop: "Any") -> bool:
    line = frame.f_lineno
    if line is None:  # as a jump back may have, which is just where a signal is handled
        earlier = [at for start, _, at in frame.f_code.co_lines() if at and start <= frame.f_lasti]
        line = earlier[-1]
    return bool(loop.lineno <= line <= loop.body[-1].end_lineno)


def _conclude() -> "NoReturn":
    """The garbage collector could yet run a finalizer of the program's, in the middle of the loop."""
    kinds = {type(one) for one in gc.get_objects()}
    may_run = any(
        kind.__name__ == "generator" or isinstance(getattr(kind, "__del__", None), type(_conclude))
        for kind in kinds
    )
    os._exit(UNPROVED if may_run else PROVED)
