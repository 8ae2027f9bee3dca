"""What the full scale costs: `python benchmarks/full_scale.py OUTDIR` prints a Markdown table.

It runs every grid point of the full scale with few replicates, through to the notebooks and the report. Each
shard's processor time, less compiling and starting Python, is then scaled up to the full count of replicates.
"""

import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from typing import Any

from regretlab.pipeline.config import Run, load_run
from regretlab.pipeline.tasks import Task

TWO = {"runs": 2}
ONLINE = {"growth": TWO, "exact": TWO, "long": TWO}
FEW = {  # the fewest allowed, or where a replicate is quick, enough to be timed
    "counterexamples": {"runs": 20},
    "coverage": {"fixed_runs": 100, "online_runs": 4, "likelihood_runs": 4, "far_runs": 4},
    "regret": ONLINE | {"paper": TWO, "dimensions": TWO, "engines": TWO},
    "benchmark": TWO,
    "approximation": {"runs": 2, "lemma_2_runs": 50},
    "robust": {"runs": 8},
    "applications": ONLINE | {"waits": TWO},
    "proof-steps": {"runs": 4},
    "limits": {"runs": 4},
    "privacy": {"runs": 4},
    "exponents": {"runs": 2, "engine_runs": 200, "theory_runs": 2, "schedule_runs": 2},
    "pricing-proof": {"runs_per_cube": 1, "split_runs": 8},
    "lower-bound": {"runs": 2, "report_draws": 50_000},
    "audit": {"draws": 100_000, "tree_releases": 400_000},
    "frontier": {"random_markets": 4, "runs": 4, "rival_runs": 4, "coverage_runs": 20, "audit_draws": 20_000},
    "sales": {"redraws": 50, "runs": 2},
}
COUNTS = ("draws", "releases", "runs")  # settings that count replicates, as a range does


def point_and_count(task: Task) -> tuple[str, int]:
    """What the task simulates, and how many times."""
    counts = [task.settings[key] for key in COUNTS if key in task.settings]

    def without_count(value: Any) -> str:
        counts.extend([len(value)] if isinstance(value, range) else [])
        return "" if isinstance(value, range) else str(value)

    settings = {key: value for key, value in task.settings.items() if key not in COUNTS}
    point = json.dumps([task.function.__name__, settings], default=without_count, sort_keys=True)
    return point, max(counts, default=1)


def start_seconds() -> float:
    before = getrusage(RUSAGE_CHILDREN)
    subprocess.run([sys.executable, "-c", "import regretlab.pipeline.jobs"], check=True)
    return sum(getrusage(RUSAGE_CHILDREN)[:2]) - sum(before[:2])


def costs(few: Run, full: Run) -> Iterator[tuple[str, float, float, float]]:
    """For each study: core-minutes in all, minutes of its longest job, and the most megabytes measured."""
    start = start_seconds()
    for name, study in few.studies.items():
        seconds, counts, megabytes = Counter[str](), Counter[str](), 0.0
        for job in study.jobs.values():
            for place, (shard, task) in enumerate(job.items()):
                record = json.loads(few.layout.timing("simulate", f"{name}/{shard}").read_text())
                point, count = point_and_count(task)
                seconds[point] += max(
                    record["cpu_seconds"] - record["compile_seconds"] - start * (not place), 0
                )
                counts[point] += count
                megabytes = max(megabytes, record["peak_mb"])
        jobs = [
            start + sum(seconds[point] / counts[point] * n for point, n in map(point_and_count, job.values()))
            for job in full.studies[name].jobs.values()
        ]
        yield name, sum(jobs) / 60, max(jobs) / 60, megabytes


if __name__ == "__main__":
    whole = {"scale": "full", "outdir": str(Path(sys.argv[1]).resolve())}
    config = [f"{key}={json.dumps(value)}" for key, value in (whole | FEW).items()]
    workflow = [Path(sys.executable).with_name("regretlab"), "reproduce", "--cores", "2", "--config", *config]
    subprocess.run(workflow, check=True, stdout=sys.stderr)
    rows = list(costs(load_run(whole | FEW), load_run(whole)))
    print("| study | core-minutes | longest job, minutes | most MB |\n| --- | --- | --- | --- |")
    for name, *numbers in rows:
        print("| `{}` | {:.0f} | {:.1f} | {:.0f} |".format(name, *numbers))
    print(f"\nIn all, {sum(row[1] for row in rows) / 60:.1f} core-hours.")
