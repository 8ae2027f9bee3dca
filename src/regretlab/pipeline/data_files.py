"""The files that a user's model, market or policy reads or imports as it loads, and does not write.

It is loaded in a process of its own, where no module or data file is in memory already.
"""

import json
import os
import runpy
import subprocess
import sys
from contextlib import redirect_stdout, suppress
from functools import cache
from inspect import CO_NEWLOCALS, iscode
from pathlib import Path
from typing import Any

from numpy.random import default_rng
from platformdirs import user_cache_dir

from regretlab.files import is_installed
from regretlab.sources import PACKAGE

# A file that names none of these, at its top or in a class, is never run.
MARKS = {"predictor", "choose", "decide", "POLICY", "radius", "mean_demand", "offer"}
SYSTEM = ("/dev", "/etc", "/proc", "/sys", "/usr/lib", "/usr/share")


def read_by(script: Path) -> list[Path]:
    return _read_by(script.resolve(), script.read_bytes(), Path.cwd())


@cache
def _read_by(script: Path, source: bytes, folder: Path) -> list[Path]:
    top = compile(source, script, "exec")
    classes = [code for code in top.co_consts if iscode(code) and not code.co_flags & CO_NEWLOCALS]
    if all(MARKS.isdisjoint(code.co_names) for code in (top, *classes)):
        return []
    command = [sys.executable, "-m", __name__, str(script)]
    printed = subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout
    return [Path(name) for name in json.loads(printed.splitlines()[-1])]


def _watch_it_load(script: str) -> list[str]:
    opened, written = list[Path](), set[Path]()

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            file = Path(os.fsdecode(arguments[0])).resolve()
            (written.add if arguments[2] & (os.O_WRONLY | os.O_TRUNC) else opened.append)(file)

    sys.addaudithook(note)
    with redirect_stdout(sys.stderr), suppress(Exception, SystemExit):  # the file's check reports a failure
        names = runpy.run_path(script)
        if "customers" in names:  # a market's plain Python, and a natural place to read a table
            names["customers"](default_rng(0), 2)
    imported = [Path(getattr(module, "__file__", None) or "") for module in list(sys.modules.values())]
    # Modules come first, since whether their source is opened depends on their cached bytecode.
    files = dict.fromkeys(file.resolve() for file in [*imported, *opened] if file not in written)
    places = [*SYSTEM, str(PACKAGE), user_cache_dir(), script]
    not_the_users = [Path(place).resolve() for place in places]
    return [
        str(file)
        for file in files
        if file.is_file() and file.suffix != ".pyc"
        if not (is_installed(file) or any(map(file.is_relative_to, not_the_users)))
    ]


if __name__ == "__main__":
    print("\n" + json.dumps(_watch_it_load(sys.argv[1])))
