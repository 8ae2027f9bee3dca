"""Whose a file is, and writing one so that a failure loses nothing and a spreadsheet runs nothing."""

import os
import site
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A scratch path beside the target, which takes its place only if the block finishes."""
    scratch = target.with_name(f".{uuid4().hex}{target.suffix}")
    try:
        yield scratch
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def is_writable(folder: Path) -> bool:
    """Whether files can be put in the folder, once it has been made."""
    nearest = next(above for above in (folder, *folder.absolute().parents) if os.path.lexists(above))
    return nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK, effective_ids=True)


def is_installed(file: Path) -> bool:
    """Whether it belongs to Python or to an installed package."""
    libraries = [*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib")]
    return any(file.resolve().is_relative_to(Path(library).resolve()) for library in libraries)


def as_text(cell: object) -> object:
    """Mark text that a spreadsheet would take for a formula with a leading apostrophe."""
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky else cell
