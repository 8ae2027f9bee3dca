"""The `regretlab` command. Commands import the library when they run, so that `--help` is quick."""

import sys

import typer

from regretlab.cli.check import check
from regretlab.cli.price import price
from regretlab.cli.reproduce import reproduce
from regretlab.cli.simulate import simulate
from regretlab.inputs import InputError

app = typer.Typer(
    help="Test the theorems of Cao & Gao and of Chen, Miao & Wang, or price from a sales log.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(reproduce)
for command in (simulate, price, check):
    app.command()(command)


def main() -> None:
    try:
        app()
    except (InputError, OSError) as error:  # such as a full disk, or a folder that is read-only
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
