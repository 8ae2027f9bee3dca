"""What each job cost. Timings stay apart from the tables, which must be the same on every run."""

import json
import resource
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from regretlab.files import replacing

_charged = [0.0]  # the processor time of this process that earlier records hold


@contextmanager
def recorded(file: Path) -> Iterator[dict[str, float]]:
    """Write the block's span, processor time and peak memory, and whatever it adds.

    The first record of a process includes the interpreter's start.
    """
    extra: dict[str, float] = {}
    started = time.time() - (time.process_time() - _charged[0])
    yield extra
    usage = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    total, megabyte = (
        sum(u.ru_utime + u.ru_stime for u in usage),
        2**20 if sys.platform == "darwin" else 2**10,
    )
    record = {
        "started": started,
        "finished": time.time(),
        "cpu_seconds": total - _charged[0],
        "peak_mb": sum(part.ru_maxrss for part in usage) / megabyte,
        **extra,
    }
    _charged[0] = total
    file.parent.mkdir(parents=True, exist_ok=True)
    with replacing(file) as scratch:
        scratch.write_text(json.dumps(record))
