"""`regretlab reproduce`: the workflow, from an installed package."""

import json
import os
import sys
from argparse import ArgumentParser
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from typer import Context, Option

from regretlab.files import is_writable
from regretlab.inputs import InputError
from regretlab.pipeline.layout import PROJECT


def reproduce(
    context: Context,
    scale: Annotated[str | None, Option(help="smoke, default or full.")] = None,
    outdir: Annotated[Path | None, Option(help="The folder that gets results/ and figures/.")] = None,
    cores: Annotated[int, Option(min=1, help="How many jobs run at once.")] = 8,
    seed: Annotated[str | None, Option(metavar="N", help="0 unless given.")] = None,
    studies: Annotated[
        str | None, Option(metavar="A,B", help="Only these: our names, or your folders.")
    ] = None,
) -> None:
    """Run the studies and write their figures, tables and report.

    Any further option, such as --configfile FILE or --dry-run, goes to Snakemake.
    """
    given = {"scale": scale, "outdir": outdir, "seed": seed, "studies": studies}
    arguments = with_config(context.args, {key: value for key, value in given.items() if value is not None})
    if not is_writable(Path(".snakemake")):
        raise InputError(
            f"Snakemake keeps its records in {Path.cwd()}, which is read-only: run from elsewhere"
        )
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(PROJECT / "Snakefile")]
    os.execv(sys.executable, [*command, "--cores", str(cores), *arguments])


def with_config(arguments: list[str], options: Mapping[str, object]) -> list[str]:
    """Snakemake heeds only its last --config and its last --configfile, so gather each into one."""
    parser = ArgumentParser("regretlab reproduce", add_help=False, allow_abbrev=False)
    parser.add_argument("--config", "-C", nargs="*", action="extend", default=[])
    parser.add_argument("--configfile", "--configfiles", nargs="+", action="extend", default=[])
    given, others = parser.parse_known_args(arguments)
    if twice := sorted(options.keys() & {entry.partition("=")[0] for entry in given.config}):
        raise InputError(f"{twice[0]} is set both by --{twice[0]} and by --config: leave one out")
    # Snakemake reads each value as YAML, so quote it.
    given.config += [f"{key}={json.dumps(str(value), ensure_ascii=False)}" for key, value in options.items()]
    return others + [word for flag, words in vars(given).items() if words for word in (f"--{flag}", *words)]
