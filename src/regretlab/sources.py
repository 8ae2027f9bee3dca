"""Which source files a module depends on, and a digest of them, so that nothing stale is reused."""

import ast
import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent


def source_files(*modules: str) -> list[Path]:
    """The files of these modules and of every regretlab module that they import, at any depth."""
    found: set[Path] = set()
    pending = list(modules)
    while pending:
        file = _file_of(pending.pop())
        if file and file not in found:
            found.add(file)
            pending += _imports(file)
    return sorted(found)


def digest(*texts: str, files: Iterable[Path] = ()) -> str:
    """Sixteen hex digits that change with the texts and the files' contents, but not with their location."""
    parts = [*texts, *map(_file_digest, files)]
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]


def _file_digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@cache
def _file_of(module: str) -> Path | None:
    top, *rest = module.split(".")
    if top != PACKAGE.name:
        return None
    stem = PACKAGE.joinpath(*rest)
    return next((file for file in (stem / "__init__.py", stem.with_suffix(".py")) if file.is_file()), None)


@cache
def _imports(file: Path) -> list[str]:
    """Names that may be modules. Relative imports are banned by the lint rules, so none is missed."""
    names = []
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)]
    return names
