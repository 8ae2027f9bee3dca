"""docs/equations.md names every numbered statement, and only code and errata that exist."""

import re
from pathlib import Path
from pkgutil import resolve_name

DOCS = Path(__file__).parents[2] / "docs"
ROWS = [
    [cell.strip() for cell in line.split("|")[1:-1]]
    for line in (DOCS / "equations.md").read_text().splitlines()
    if line.startswith("|") and not line.startswith(("| statement", "| ---"))
]


def test_every_named_function_exists():
    names = [name for row in ROWS for name in re.findall("`(.+?)`", row[2])]
    assert names
    for name in names:
        assert resolve_name(("regretlab." if name.startswith("studies") else "regretlab.parametric.") + name)


def test_every_numbered_statement_has_a_row():
    counts = {"({})": 20, "(EC.{})": 10, "Lemma {}": 8, "Lemma EC.{}": 8, "Theorem {}": 3, "Corollary {}": 3}
    counts |= {"Assumption {}": 5, "Example {}": 4, "Proposition {}": 1, "Remark {}": 1, "Algorithm {}": 1}
    listed = " ".join(row[0] for row in ROWS)
    wanted = [form.format(k) for form, count in counts.items() for k in range(1, count + 1)]
    assert [name for name in wanted if name not in listed] == []


def test_a_row_without_code_is_a_proof_step():
    assert [row[0] for row in ROWS if not row[2] and not row[3].startswith("proof step")] == []


def test_the_errata_and_the_table_cite_each_other_fully():
    entries = re.findall(r"^### (\d+)\.", (DOCS / "errata-cao-gao.md").read_text(), re.MULTILINE)
    assert {number for row in ROWS for number in re.findall(r"\d+", row[4])} == set(entries)
