"""What each job cost. Timings stay apart from the tables, which must be the same on every run."""

import json
import os
import platform
import resource
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from regretlab.files import replacing


@contextmanager
def recorded(file: Path) -> Iterator[dict[str, float | str]]:
    """Write the job's span, processor time and peak memory, and whatever the block adds."""
    extra: dict[str, float | str] = {}
    started = time.time() - time.process_time()  # count the interpreter's start too
    yield extra
    usage = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    megabyte = 2**20 if sys.platform == "darwin" else 2**10
    record = {
        "started": started,
        "finished": time.time(),
        "cpu_seconds": sum(part.ru_utime + part.ru_stime for part in usage),
        "peak_mb": sum(part.ru_maxrss for part in usage) / megabyte,
        **extra,
    }
    file.parent.mkdir(parents=True, exist_ok=True)
    with replacing(file) as scratch:
        scratch.write_text(json.dumps(record))


def machine() -> str:
    from llvmlite.binding import get_host_cpu_name  # slow to import, unless Numba already has

    return f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores ({get_host_cpu_name()})"
