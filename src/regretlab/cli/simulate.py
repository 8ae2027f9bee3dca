"""`regretlab simulate`: one policy on one instance."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any

import yaml
from typer import Argument, Option

from regretlab.inputs import InputError, validated


def simulate(
    instance: Annotated[str, Argument(help="Such as linear or purchase, or a model's or market's .py file.")],
    policy: Annotated[str, Argument(help="Such as doo or central, or a policy's .py file.")],
    horizon: Annotated[str, Option(metavar="N", help="Rounds or customers in a run; 1e6 is fine.")] = "1e4",
    runs: Annotated[str, Option(metavar="R", help="Independent runs to average.")] = "10",
    seed: Annotated[str, Option(metavar="S")] = "0",
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="Such as sigma=0.1 or epsilon=1; repeatable."),
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Run a policy on an instance, and report its mean regret."""
    from rich.console import Console
    from rich.progress import Progress

    from regretlab.registry import name_or_file
    from regretlab.running.curves import Counts
    from regretlab.running.mean_regret import mean_regret

    counts = validated(Counts, {"horizon": horizon, "runs": runs, "seed": seed})
    given = dict(map(_assignment, settings or []))
    chosen = name_or_file(instance), name_or_file(policy)
    terminal = Console(stderr=True)
    with Progress(console=terminal, transient=True, disable=not terminal.is_terminal) as progress:
        bar = progress.add_task("simulating", total=counts.runs)

        def indices() -> Iterator[int]:
            for index in range(counts.runs):
                yield index
                progress.update(bar, completed=index + 1)  # a leap engine reports nothing within a run

        advance = partial(progress.advance, bar)
        result = mean_regret(*chosen, counts.horizon, given, counts.seed, indices(), advance)
    report = {"instance": instance, "policy": policy, **counts.model_dump(), **result}
    print(json.dumps(report, allow_nan=False) if as_json else _as_lines(report))


def _assignment(text: str) -> tuple[str, Any]:
    name, _, value = (part.strip() for part in text.partition("="))
    try:
        if name and value:
            return name, yaml.safe_load(value)
    except yaml.YAMLError:
        pass
    raise InputError(f"--set {text}: write NAME=VALUE, such as sigma=0.1 or 'theta=[1, 0]'")


def _as_lines(report: dict[str, Any]) -> str:
    width = max(map(len, report))
    shown = {name: f"{value:.6g}" if isinstance(value, float) else value for name, value in report.items()}
    return "\n".join(f"{name:<{width}}  {value}" for name, value in shown.items() if value is not None)
