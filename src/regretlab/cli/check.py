"""`regretlab check`: the contract that every model, market, policy and radius must pass."""

from typing import Annotated

from typer import Argument


def check(file: Annotated[str, Argument(help="A .py file, or the name of a built-in instance.")]) -> None:
    """Check your own model, market, policy or radius: shapes, finite values, gradients, repeatability."""
    from regretlab.catalogue import markets, model_checks
    from regretlab.catalogue.families import is_parametric
    from regretlab.registry import name_or_file

    subject = name_or_file(file)
    for passed in (model_checks.check if is_parametric(subject) else markets.check)(subject):
        print(f"ok  {passed}")
