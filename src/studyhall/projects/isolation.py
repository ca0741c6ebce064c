"""Analyses a project in a child process: the server stays quick, and a crash loses only that upload."""

import asyncio
import pickle
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from studyhall.core.errors import Refused, StudyhallError
from studyhall.core.language import Language
from studyhall.projects.schemas import Analysis

SECONDS = 900
REQUEST, RESULT = "request", "result"
_COMMAND = (sys.executable, "-P", "-m", "studyhall.projects.child")


async def analyse_isolated(
    name: str, data: bytes, language: Language, progress: Callable[[int, int], None]
) -> Analysis:
    folder = Path(tempfile.mkdtemp(prefix="studyhall-project-"))
    try:
        await asyncio.to_thread((folder / REQUEST).write_bytes, pickle.dumps((name, data, language)))
        async with asyncio.timeout(SECONDS):
            if await _run_child(folder, progress):
                raise Refused("projects.too_complex", name=name)
        result: Analysis | StudyhallError = pickle.loads(
            await asyncio.to_thread((folder / RESULT).read_bytes)
        )
    except TimeoutError:
        raise Refused("projects.too_slow", name=name, minutes=SECONDS // 60) from None
    finally:
        await asyncio.to_thread(shutil.rmtree, folder)
    if isinstance(result, StudyhallError):
        raise result
    return result


async def _run_child(folder: Path, progress: Callable[[int, int], None]) -> int:
    child = await asyncio.create_subprocess_exec(
        *_COMMAND, folder, stdin=asyncio.subprocess.DEVNULL, stdout=asyncio.subprocess.PIPE
    )
    assert child.stdout
    try:
        async for line in child.stdout:
            await asyncio.to_thread(progress, *map(int, line.split()))
        return await child.wait()
    finally:
        if child.returncode is None:
            child.kill()
            await child.wait()
