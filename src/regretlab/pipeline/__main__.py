"""The steps that the workflow's rules run. Each imports only what it needs, since every job pays for it."""

import gc
import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from regretlab.inputs import InputError
from regretlab.pipeline.layout import Layout
from regretlab.pipeline.timing import recorded

steps = typer.Typer(pretty_exceptions_enable=False)


@steps.command()
def simulate(outdir: Path, study: str, seed: int, tasks: str) -> None:
    from regretlab.pipeline import jobs
    from regretlab.pipeline.study import Folder
    from regretlab.pipeline.tasks import Task

    name = Folder(study).name
    named = {shard: Task.from_json(task) for shard, task in json.loads(tasks).items()}
    jobs.simulate(named, name, seed, Layout(outdir))


@steps.command()
def aggregate(outdir: Path, study: str, scale: str, seed: int, settings: str, fingerprint: str) -> None:
    from regretlab.pipeline.aggregate import aggregate
    from regretlab.pipeline.study import Folder, Study
    from regretlab.pipeline.values import from_json

    layout, folder = Layout(outdir), Folder(study)
    with recorded(layout.timing("aggregate", folder.name)):
        aggregate(Study(folder, from_json(settings), seed), scale, layout, fingerprint)


@steps.command()
def draw(outdir: Path, study: str, fingerprint: str, receipt: Path, outputs: list[Path]) -> None:
    from regretlab.pipeline.notebooks import execute
    from regretlab.pipeline.study import Folder
    from regretlab.sources import digest

    layout, folder = Layout(outdir), Folder(study)
    with recorded(layout.timing("draw", folder.name)):
        execute(folder, layout)
    if folder.drawing_digest != fingerprint:
        raise InputError(f"{folder.notebook} or what it imports changed after this run began: run it again")
    if missing := [file.stem for file in outputs if not file.exists()]:
        raise InputError(f"{folder.notebook} does not save the figure {missing[0]}, which its plan lists")
    receipt.write_text(digest(files=outputs))


@steps.command()
def claims(outdir: Path, studies: list[str], record: Annotated[list[Path], typer.Option()] = []) -> None:  # noqa: B006
    from regretlab.pipeline.readings import write_verdicts
    from regretlab.pipeline.tables import merged_claims

    layout = Layout(outdir)
    write_verdicts(merged_claims(layout, studies), record, layout)


@steps.command()
def report(config: str) -> None:
    from regretlab.pipeline.config import load_run
    from regretlab.pipeline.report.page import write_report

    write_report(load_run(json.loads(config)))


@steps.command()
def article(outdir: Path) -> None:
    from regretlab.pipeline.report.article import write_article

    write_article(Layout(outdir))


@steps.command()
def headline(config: str) -> None:
    from regretlab.pipeline.config import load_run
    from regretlab.pipeline.headline import draw_headlines

    print(*draw_headlines(load_run(json.loads(config))), sep="\n")


@steps.command()
def publish() -> None:
    from regretlab.pipeline.publish import publish

    publish()


if __name__ == "__main__":
    gc.set_threshold(200_000)  # importing and compiling make many objects, and little garbage
    try:
        steps()
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
    finally:
        gc.freeze()  # or the interpreter would search them all as it exits
