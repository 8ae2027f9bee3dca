"""Where the project's own files are, and where a run puts what it writes."""

import re
from dataclasses import dataclass
from pathlib import Path

from regretlab.sources import PACKAGE

# A wheel carries the Snakefile, config and notebooks inside the package; a checkout has them at its top.
PROJECT = PACKAGE / "project" if (PACKAGE / "project").is_dir() else PACKAGE.parents[1]
PAGES = {  # that the report shows with each of our papers
    "cao-gao": [PROJECT / "docs" / "theorems.md", PROJECT / "docs" / "errata-cao-gao.md"],
    "chen-miao-wang": [PROJECT / "docs" / "errata-chen-miao-wang.md"],
}
LIMITS = PROJECT / "docs" / "limits.md"
READINGS = sorted((PROJECT / "data" / "statements").glob("*.yaml"))
REFERENCE = PROJECT / "data" / "reference" / "claims.csv"
ARTICLE = PROJECT / "article"
FIGURES, FACTS = "figures.csv", "run.json"  # beside the claims, in a run's results and in the reference
LATEX = ("main-statements", "statements", "claims")


def study_name(folder: Path) -> str:
    return re.sub(r"[^a-z0-9]+", "-", folder.name.lower()).strip("-")


@dataclass(frozen=True)
class Layout:
    outdir: Path

    @property
    def results(self) -> Path:
        return self.outdir / "results"

    @property
    def claims(self) -> Path:
        return self.results / "claims.csv"

    @property
    def statements(self) -> Path:
        return self.results / "statements.csv"

    @property
    def report(self) -> Path:
        return self.results / "report.html"

    @property
    def article(self) -> Path:
        return self.results / "article.pdf"

    def latex(self, table: str) -> Path:
        return self.results / "latex" / f"{table}.tex"

    def shard(self, study: str, name: str) -> Path:
        return self.results / "raw" / study / f"{name}.parquet"

    def job(self, study: str, name: str) -> Path:
        """The receipt for a simulation job's shards."""
        return self.results / "raw" / study / f".{name}"

    def table(self, study: str, name: str) -> Path:
        return self.results / "tables" / study / f"{name}.csv"

    def notebook(self, study: str) -> Path:
        return self.results / "notebooks" / f"{study}.ipynb"

    def figure(self, name: str, extension: str = "png") -> Path:
        return self.outdir / "figures" / f"{name}.{extension}"

    def log(self, step: str, name: str) -> Path:
        return self.results / "logs" / step / f"{name}.log"

    def timing(self, step: str, name: str) -> Path:
        return self.results / "timings" / step / f"{name}.json"
