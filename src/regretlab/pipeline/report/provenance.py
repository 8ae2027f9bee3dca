"""What a run was made with, and what it cost."""

import json
import platform
from collections import Counter
from datetime import date
from importlib.metadata import version

import pandas as pd

from regretlab.pipeline.config import Run
from regretlab.pipeline.origin import Origin, here

PACKAGES = (
    "regretlab",
    "snakemake",
    "numba",
    "numpy",
    "scipy",
    "pandas",
    "matplotlib",
    "seaborn",
    "papermill",
)


def job_timings(run: Run) -> pd.DataFrame:
    """A row for each shard, aggregation and notebook behind the current results."""
    jobs = [(study, step, study) for study in run.studies for step in ("aggregate", "draw")]
    jobs += [
        (name, "simulate", f"{name}/{shard}") for name, study in run.studies.items() for shard in study.tasks
    ]
    files = [(study, step, run.layout.timing(step, name)) for study, step, name in jobs]
    records = [
        {"study": study, "step": step, **json.loads(f.read_text())} for study, step, f in files if f.exists()
    ]
    columns = ["study", "step", "started", "finished", "cpu_seconds", "compile_seconds", "peak_mb"]
    return pd.DataFrame(records, columns=columns)


def busy_seconds(timings: pd.DataFrame) -> float:
    """The time on the clock during which any job was running."""
    jobs = timings.sort_values("started")
    covered_until = jobs.finished.cummax().shift(fill_value=0)
    return float((jobs.finished - jobs.started.clip(lower=covered_until)).clip(lower=0).sum())


def facts(run: Run, timings: pd.DataFrame, made: Counter[Origin]) -> dict[str, str]:
    return {
        "Date": date.today().isoformat(),
        "Commit": here().commit,
        "Scale": run.scale,
        "Seed": str(run.seed),
        "Settings": "default" if run.has_default_settings else "changed",
        "Machine": here().processor,
        "Run time": f"{busy_seconds(timings) / 60:.1f} minutes",
        "Processor time": f"{timings.cpu_seconds.sum() / 60:.1f} minutes for {len(timings)} steps,"
        f" {timings.compile_seconds.sum() / 60:.1f} of them compiling or loading kernels",
        "Largest step": f"{timings.peak_mb.max() / 1000:.1f} GB",
        "Simulated with": "; ".join(f"{origin}: {count} shards" for origin, count in sorted(made.items())),
        "Drawn with": ", ".join(
            [f"Python {platform.python_version()}", *(f"{p} {version(p)}" for p in PACKAGES)]
        ),
    }


def cost_by_study(timings: pd.DataFrame) -> pd.DataFrame:
    costs = timings.groupby("study").agg(
        steps=("step", "size"),
        total=("cpu_seconds", "sum"),
        longest=("cpu_seconds", "max"),
        mb=("peak_mb", "max"),
    )
    names = {"total": "processor seconds", "longest": "longest step (s)", "mb": "peak memory (MB)"}
    return costs.round().astype(int).rename(columns=names).reset_index()
