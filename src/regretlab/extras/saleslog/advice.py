"""From a log to checked prices. The command and `regretlab.price_log` both come here."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from regretlab.extras.saleslog import report
from regretlab.extras.saleslog.checks import fit_checks, heavy_cluster, objection
from regretlab.extras.saleslog.fit import DemandFit, customers_of, fit_log
from regretlab.extras.saleslog.gain import held_out_gain
from regretlab.extras.saleslog.options import Options, split_names
from regretlab.extras.saleslog.prices import personal_prices
from regretlab.extras.saleslog.reading import Log, read_log
from regretlab.extras.saleslog.support import support_of
from regretlab.extras.saleslog.suspects import far_note, far_prices, price_bands
from regretlab.extras.saleslog.table import Source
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
    log: Source,
    price: str,
    sold: str,
    *,
    new: Source | None = None,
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
    customers = table if new is None else _new_customers(new, table, chosen, keep)
    offers = table.offers
    far = far_prices(offers[price])
    notes = [*far_note(far), *table.notes]
    try:
        fit = fit_log(offers, chosen)
    except InputError as error:  # a slip in the log may be the cause
        raise InputError("\n".join([str(error), *notes])) from None
    notes += price_bands(offers, chosen)

    checks, gain = fit_checks(offers, fit, table.amounts), held_out_gain(offers, fit)
    doubt = _swayed(far, offers, fit) or objection(offers, fit, checks) or heavy_cluster(offers, fit)
    support, prices = support_of(offers, chosen), personal_prices(fit.customers, fit.terms)
    summary = report.summarise(table, fit, prices, support, checks, gain, certified=not doubt)
    if new is not None:
        prices = personal_prices(customers_of(customers.offers, fit.design, fit.uncertainty), fit.terms)
        support = support_of(offers, chosen, customers.offers)
        notes += [f"Among the customers of --for: {note}" for note in customers.notes]
        summary["new_customers"] = {
            "rows": len(prices),
            "rows_skipped": len(customers.skipped),
            "rows_extrapolated": int(support.excludes_either(prices).sum()),
        }
    prices.insert(4, "extrapolated", support.excludes_either(prices))
    if doubt:
        notes.insert(0, f"{WITHDRAWN} {doubt}")
        prices["certified_revenue"] = np.nan
    summary["notes"] = [*notes, *report.notes(summary, fit)]
    return Advice(summary, _beside(customers.offers, prices, log if new is None else new), fit)


def _new_customers(new: Source, log: Log, options: Options, keep: Sequence[str]) -> Log:
    try:
        return read_log(new, options, keep, like=log.offers)
    except InputError as error:
        raise InputError(f"among the customers of --for: {error}") from None


def _swayed(far: pd.Series, offers: pd.DataFrame, fit: DemandFit) -> str | None:
    """Says so if these rows move the estimate by more than a standard error."""
    at = offers.index.get_indexer(far.index)
    rest = fit.without(fit.design.rows(offers.iloc[at]), fit.outcomes.sold[at], fit.outcomes.trials[at])
    return "A far price moves the fit." if fit.uncertainty.distance(rest) > 1 else None


def _beside(customers: pd.DataFrame, prices: pd.DataFrame, source: Source) -> pd.DataFrame:
    """Indexed by a file's row numbers, or as the DataFrame was."""
    rows = customers.rename(columns={name: f"log_{name}" for name in ["row", *prices]})
    rows = pd.concat([rows, prices.set_axis(rows.index)], axis=1).rename_axis("row")
    return rows.set_axis(source.index[rows.index]) if isinstance(source, pd.DataFrame) else rows
