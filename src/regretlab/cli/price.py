"""`regretlab price`: robust prices from a sales log."""

import json
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option


def _option(flag: str, metavar: str | None, text: str) -> typer.models.OptionInfo:
    return Option(flag, metavar=metavar, help=text)


def price(
    log: Annotated[
        Path,
        Argument(
            metavar="LOG.csv", help="A row for each offer, sold or not. Also .xlsx, .parquet, .dta or .gz."
        ),
    ],
    price: Annotated[str, _option("--price", "COLUMN", "The price offered.")],
    sold: Annotated[str, _option("--sold", "COLUMN", "The outcome: 1/0, yes/no or TRUE/FALSE.")],
    features: Annotated[
        list[str] | None, _option("--features", "A,B", "What was known before the offer. Text is labels.")
    ] = None,
    categories: Annotated[
        list[str] | None, _option("--categories", "A,B", "Features to read as labels, though numbers.")
    ] = None,
    quantities: Annotated[
        bool, _option("--quantities", None, "Count any positive amount in --sold as one sale.")
    ] = False,
    sale: Annotated[
        list[str] | None, _option("--sale", "A,B", "The values of --sold that mean a sale, such as Won.")
    ] = None,
    blanks: Annotated[
        list[str] | None, _option("--blanks", "A,B", "Columns in which a blank is a label, or no sale.")
    ] = None,
    trials: Annotated[
        str | None, _option("--trials", "COLUMN", "The count of a row's offers; --sold counts its sales.")
    ] = None,
    cluster: Annotated[
        str | None, _option("--cluster", "COLUMN", "What makes rows alike, such as the day.")
    ] = None,
    slope_by: Annotated[
        list[str] | None, _option("--slope-by", "A,B", "Segments, each with its own slope in price.")
    ] = None,
    demand: Annotated[
        str,
        _option(
            "--demand", "linear|log|levels", "Log-odds linear in price or its log, or free at each price."
        ),
    ] = "linear",
    prices: Annotated[
        list[str] | None, _option("--prices", "4.99,7.99", "The only prices that may be charged.")
    ] = None,
    new: Annotated[
        Path | None, _option("--for", "NEW.csv", "Put these customers' prices in --out, not the log's.")
    ] = None,
    decimal: Annotated[
        str | None, _option("--decimal", "point|comma", "The decimal mark, where 1,234 is ambiguous.")
    ] = None,
    encoding: Annotated[str, _option("--encoding", "NAME", "Such as cp1252 or utf-16.")] = "utf-8-sig",
    cost: Annotated[str, _option("--cost", "NUMBER", "The cost of a unit; revenue is net of it.")] = "0",
    radius: Annotated[
        str, _option("--radius", "chi2|paper", "chi2 is asymptotic; paper is Cao & Gao's, and far wider.")
    ] = "chi2",
    delta: Annotated[str, _option("--delta", "NUMBER", "The chance that the certificate fails.")] = "0.05",
    out: Annotated[
        Path | None, _option("--out", "FILE", "Write each row's prices: .csv, .xlsx or .parquet.")
    ] = None,
    keep: Annotated[
        list[str] | None, _option("--keep", "A,B", "Further columns to copy to --out, such as an id.")
    ] = None,
    plot: Annotated[
        Path | None, _option("--plot", "FILE", "Draw demand and revenue: PNG, PDF or SVG.")
    ] = None,
    as_json: Annotated[bool, _option("--json", None, "Print one JSON object.")] = False,
) -> None:
    """Fit logistic demand to a log of offers, test it, and give each row a plug-in and a robust price."""
    from regretlab.extras.saleslog import outputs
    from regretlab.extras.saleslog.advice import price_log
    from regretlab.extras.saleslog.options import split_names

    outputs.check_targets(log, new, out, plot)
    lists = {"features": features, "categories": categories, "slope_by": slope_by, "keep": keep}
    lists |= {"sale": sale, "blanks": blanks, "prices": prices}
    options: dict[str, Any] = {name: split_names(*given or []) for name, given in lists.items()}
    options |= {"quantities": quantities, "trials": trials, "decimal": decimal, "encoding": encoding}
    options |= {"cluster": cluster, "demand": demand, "cost": cost, "radius": radius, "delta": delta}
    advice = price_log(log, price, sold, new=new, **options)

    writers = {
        out: partial(outputs.write_prices, advice.prices, str(out)),
        plot: partial(outputs.write_plot, advice.fit, advice.summary["flat_price"], price),
    }
    outputs.write_all({file: write for file, write in writers.items() if file})
    if as_json:
        typer.echo(json.dumps(advice.summary, allow_nan=False))
    else:
        typer.echo(repr(advice))
        typer.echo(f"Each row's prices are in {out}." if out else "Add --out FILE to get each row's prices.")
