"""The process that `isolation` starts. It prints its progress, and leaves its result in a file."""

import os
import pickle
import sys
from pathlib import Path

from studyhall.core.errors import StudyhallError
from studyhall.documents.child import end_after, limit_memory
from studyhall.projects.isolation import REQUEST, RESULT, SECONDS
from studyhall.projects.schemas import Analysis


def main(folder: Path) -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each thread's buffers would count against the memory limit
    limit_memory()
    end_after(SECONDS + 5)
    from studyhall.projects.analysis import analyse_zip

    name, data, language = pickle.loads((folder / REQUEST).read_bytes())
    result: Analysis | StudyhallError
    try:
        result = analyse_zip(name, data, folder, language, lambda *steps: print(*steps, flush=True))
    except StudyhallError as error:
        result = error
    (folder / RESULT).write_bytes(pickle.dumps(result))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
