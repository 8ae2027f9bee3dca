"""From a log to checked prices. The command and `regretlab.price_log` both come here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from regretlab.extras.saleslog import report
from regretlab.extras.saleslog.checks import fit_checks, objection
from regretlab.extras.saleslog.fit import DemandFit, customers_of, fit_log
from regretlab.extras.saleslog.gain import held_out_gain
from regretlab.extras.saleslog.options import Options, split_names
from regretlab.extras.saleslog.prices import personal_prices
from regretlab.extras.saleslog.reading import read_log
from regretlab.extras.saleslog.support import support_of
from regretlab.extras.saleslog.suspects import far_prices, price_bands
from regretlab.inputs import InputError, validated

WITHDRAWN = "The certificate is withdrawn, and the prices may be wrong."


@dataclass(frozen=True, repr=False)
class Advice:
    summary: dict[str, Any]  # what --json prints
    prices: pd.DataFrame  # what --out writes
    fit: DemandFit

    def __repr__(self) -> str:
        return "\n".join(report.as_lines(self.summary))


def price_log(
    log: pd.DataFrame | Path | str,
    price: str,
    sold: str,
    *,
    new: pd.DataFrame | Path | str | None = None,
    keep: Sequence[str] = (),
    **options: Any,
) -> Advice:
    """Fit demand to a log of offers, test the fit, and price the log's rows or else those of `new`.

    `options` are those of `regretlab price`, such as `features=["age"]` or `slope_by="segment"`. Prices for
    a DataFrame keep its index, and messages count its rows from 0, as `iloc` does.
    """
    chosen = validated(Options, {"price": price, "sold": sold, **options})
    keep = split_names(keep) if isinstance(keep, str) else keep
    if new is not None and not chosen.all_features:
        raise InputError("--for needs --features: without any, all customers get the same price")
    table = read_log(log, chosen, keep if new is None else ())
    offers = table.offers
    try:
        others = table if new is None else read_log(new, chosen, keep, like=offers)
    except InputError as error:
        raise InputError(f"among the customers of --for: {error}") from None
    far = far_prices(offers[price])
    notes = [*_far_note(far), *table.notes]
    try:
        fit = fit_log(offers, chosen)
    except InputError as error:  # a slip in the log may be the cause
        raise InputError("\n".join([str(error), *notes])) from None
    checks, gain = fit_checks(offers, fit, table.amounts), held_out_gain(offers, fit)
    doubt = "A far price moves the fit." if _sways(far, offers, fit) else objection(offers, fit, checks)
    support, prices = support_of(offers, chosen), personal_prices(fit.customers, fit.terms)
    summary = report.summarise(table, fit, prices, support, checks, gain, certified=not doubt)
    notes += price_bands(offers, chosen)
    if new is not None:
        prices = personal_prices(customers_of(others.offers, fit.design, fit.uncertainty), fit.terms)
        support = support_of(offers, chosen, others.offers)
        notes += [f"Among the customers of --for: {note}" for note in others.notes]
    prices.insert(4, "extrapolated", support.excludes_either(prices))
    if new is not None:
        counts = {"rows_skipped": len(others.skipped), "rows_extrapolated": int(prices.extrapolated.sum())}
        summary["new_customers"] = {"rows": len(prices), **counts}
    if doubt:
        notes.insert(0, f"{WITHDRAWN} {doubt}")
        prices["certified_revenue"] = np.nan
    summary["notes"] = [*notes, *report.notes(summary, fit)]
    rows = others.offers.rename(columns={name: f"log_{name}" for name in ["row", *prices]})
    rows = pd.concat([rows, prices.set_axis(rows.index)], axis=1).rename_axis("row")
    source = log if new is None else new
    return Advice(
        summary, rows.set_axis(source.index[rows.index]) if isinstance(source, pd.DataFrame) else rows, fit
    )


def _far_note(far: pd.Series) -> Iterator[str]:
    if len(far):
        named = ", ".join(f"{price:g} in row {row}" for row, price in far.head(3).items())
        yield f"The price is far from all others in {len(far):,} of the rows ({named}): correct any slip."


def _sways(far: pd.Series, offers: pd.DataFrame, fit: DemandFit) -> bool:
    """Whether these rows move the estimate by more than a standard error."""
    at = offers.index.get_indexer(far.index)
    rest = fit.without(fit.design.rows(offers.iloc[at]), fit.outcomes.sold[at], fit.outcomes.trials[at])
    return bool(fit.uncertainty.distance(rest) > 1)
