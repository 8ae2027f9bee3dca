"""Imports run downwards only, as docs/architecture.md draws them."""

import ast
from importlib.util import resolve_name

import pytest
from running import ROOT

LAYERS = [
    {"cli"},
    {"pipeline", "studies", "plotting"},
    {"running"},
    {"catalogue"},
    {"extras"},
    {"parametric"},
    {"pricing"},
    {"evidence"},
    {"compiled", "compiler", "counts", "kernel_cache", "registry", "inputs", "sources", "streams", "files"}
    | {"kernel_names", "columns", "saving", "stretches"},
]
DEPTH = {name: depth for depth, names in enumerate(LAYERS) for name in names}
LIBRARY, STUDIES = ROOT / "src/regretlab", ROOT / "workflow/studies"
PARTS = sorted(
    {file.relative_to(LIBRARY).parts[0].removesuffix(".py") for file in LIBRARY.glob("**/[a-z]*.py")}
)


def imported(file, package):
    """Each import of regretlab, as its dotted name's parts after the first."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import | ast.ImportFrom) else []
        if isinstance(node, ast.ImportFrom):
            names = [f"{resolve_name('.' * node.level + (node.module or ''), package)}.{n}" for n in names]
        yield from (name.split(".")[1:] for name in names if name.startswith("regretlab."))


@pytest.mark.parametrize("part", PARTS)
def test_a_part_of_the_library_imports_nothing_above_it(part):
    files = [*LIBRARY.glob(f"{part}.py"), *LIBRARY.glob(f"{part}/**/*.py")]
    used = {parts[0] for file in files for parts in imported(file, "regretlab")}
    used -= {"plotting"} if part == "extras" else set()  # the sales log draws in the same style
    assert files and {name for name in used if DEPTH[name] < DEPTH[part]} == set()
    assert not (part == "parametric" and "pricing" in used)


@pytest.mark.parametrize("study", sorted(file.parent.name for file in STUDIES.glob("*/__init__.py")))
def test_no_study_imports_another(study):
    names = [
        parts
        for file in (STUDIES / study).glob("*.py")
        for parts in imported(file, f"regretlab.studies.{study}")
    ]
    assert names and {parts[1] for parts in names if parts[0] == "studies"} <= {study, "common"}
