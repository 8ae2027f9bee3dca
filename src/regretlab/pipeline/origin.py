"""What a shard was made with, besides the code and settings that are in its name."""

import json
import os
import platform
import subprocess
from collections import Counter
from functools import cache
from importlib.metadata import distribution, version
from shutil import which
from typing import NamedTuple

from regretlab.pipeline.layout import PROJECT

UNKNOWN = "unknown"


class Origin(NamedTuple):
    commit: str = UNKNOWN
    python: str = UNKNOWN
    numpy: str = UNKNOWN
    numba: str = UNKNOWN
    processor: str = UNKNOWN

    @property
    def libraries(self) -> str:
        """Those that draw the random numbers."""
        return f"NumPy {self.numpy} and Numba {self.numba}"

    def __str__(self) -> str:
        return f"commit {self.commit}, Python {self.python}, {self.libraries}, on {self.processor}"


@cache
def here() -> Origin:
    from llvmlite.binding import get_host_cpu_name  # slow to import, unless Numba already has

    processor = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores ({get_host_cpu_name()})"
    return Origin(_commit(), platform.python_version(), version("numpy"), version("numba"), processor)


def _commit() -> str:
    """Of a checkout, or of an install from a git URL. A wheel has none."""
    if (PROJECT / ".git").exists() and which("git"):
        commit = _git("describe", "--always", "--abbrev=12", "--exclude=*")
        changed = _git(
            "status", "--porcelain", "--untracked-files=no", "--", ":!figures"
        )  # a run redraws them
        return commit + "-dirty" * bool(changed) if commit else UNKNOWN
    source = json.loads(distribution("regretlab").read_text("direct_url.json") or "{}")
    return source.get("vcs_info", {}).get("commit_id", UNKNOWN)[:12]


def _git(*words: str) -> str:
    command = ["git", "--no-optional-locks", *words]
    return subprocess.run(command, cwd=PROJECT, capture_output=True, text=True).stdout.strip()


def mismatch(origins: Counter[Origin]) -> list[str]:
    """A sentence for the shards that this environment might not draw again, if there are any."""
    others = Counter(each.libraries for each in origins.elements() if each.libraries != here().libraries)
    made = ", ".join(f"{count} with {libraries}" for libraries, count in sorted(others.items()))
    sentence = (
        f"Of {origins.total()} shards, some were simulated with other libraries: {made}. This environment has"
        f" {here().libraries}, which may draw other random numbers. Pass --forceall to simulate them again."
    )
    return [sentence] if others else []
