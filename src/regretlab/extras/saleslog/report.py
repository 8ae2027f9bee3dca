"""What the command says of a priced log: one summary, as JSON or as text."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from regretlab.evidence.intervals import Interval
from regretlab.extras.saleslog.cells import are_labels
from regretlab.extras.saleslog.checks import SHAPE, Check
from regretlab.extras.saleslog.design import PRICE
from regretlab.extras.saleslog.fit import DemandFit
from regretlab.extras.saleslog.prices import best_flat_price
from regretlab.extras.saleslog.reading import Log
from regretlab.extras.saleslog.support import Support

CERTIFICATES = {
    "chi2": "It is asymptotic: it rests on a radius that is exact only in the limit of many rows.",
    "paper": "It rests on Cao & Gao's radius, which is conservative, with the link's least slope α read from"
    " the fit.",
}
ASSUMPTION = "The result assumes that prices were set at random given the features."
FEW_CLUSTERS = 20
EDGES = {"top": "higher", "bottom": "lower"}


def summarise(
    log: Log,
    fit: DemandFit,
    prices: pd.DataFrame,
    support: Support,
    checks: list[Check],
    gain: Interval,
    certified: bool,
) -> dict[str, Any]:
    terms, options = fit.terms, fit.design.options
    flat = best_flat_price(fit.customers, terms, fit.outcomes.trials)
    flat_revenue = fit.mean(terms.revenue(fit.customers, flat))
    fitted_gain = fit.mean(prices.plugin_revenue) / flat_revenue - 1 if flat_revenue else 0.0
    edges = {"top": terms.high, "bottom": terms.low}
    return {
        "rows": len(log.offers),
        "rows_skipped": len(log.skipped),
        "empty_cells": log.empty_cells,
        "offers": int(fit.outcomes.trials.sum()),
        "sales": int(fit.outcomes.sold.sum()),
        "clusters": int(fit.outcomes.groups) if options.cluster else None,
        "demand": options.demand,
        "coefficients": fit.coefficients.estimate.to_dict(),
        "intervals": {name: [row.low, row.high] for name, row in fit.coefficients.iterrows()},
        "covariance": fit.own_covariance.tolist(),
        "baselines": ({options.price: f"{fit.design.offered[0]:.15g}"} if options.demand == "levels" else {})
        | {name: column.cat.categories[0] for name, column in log.offers.items() if are_labels(column)},
        "certified": certified,
        "fit_p": checks[0].p if checks else 1.0,
        "fit_tests": {check.against: check.p for check in checks},
        "price_range": [terms.low, terms.high],
        "cost": terms.cost,
        "radius": options.radius,
        "rho": fit.radius,
        "delta": options.delta,
        "flat_price": flat,
        "flat_revenue": flat_revenue,
        "flat_edge": next((edge for edge, price in edges.items() if flat == price), None),
        **{f"mean_{name}": fit.mean(values) for name, values in prices.items()},
        "personal_gain": max(fitted_gain, 0.0),
        "held_out_gain": gain.estimate,
        "held_out_gain_interval": [gain.low, gain.high],
        "rows_extrapolated": int(support.excludes_either(prices).sum()),
        "rows_extrapolated_flat": int(support.excludes(flat).sum()),
        "rows_at_edge": {
            kind: {edge: int((prices[f"{kind}_price"] == price).sum()) for edge, price in edges.items()}
            for kind in ("plugin", "robust")
        },
    }


def notes(summary: dict[str, Any], fit: DemandFit) -> Iterator[str]:
    options = fit.design.options
    kind, unknown = ("allowed", "") if options.prices else ("observed", ", but the log cannot say")
    for edge, beyond in EDGES.items():
        plugin, robust = (counts[edge] for counts in summary["rows_at_edge"].values())
        if (plugin or robust) and fit.terms.low < fit.terms.high:
            also = "the flat price, " if summary["flat_edge"] == edge else ""
            yield (
                f"The optimum is at the {edge} edge of the {kind} prices for {also}{plugin:,} plug-in and"
                f" {robust:,} robust prices. A {beyond} price may earn more{unknown}."
            )
    personal, flat = summary["rows_extrapolated"], summary["rows_extrapolated_flat"]
    if personal or flat:
        yield (
            f"For {personal:,} rows a personal price, and for {flat:,} the flat price, is outside what the"
            " log offered to customers with such features. Demand there is the model's extrapolation."
        )
    if new := summary.get("new_customers"):
        yield f"New customers priced: {new['rows']:,}, of whom {new['rows_extrapolated']:,} by extrapolation."
    if options.demand != "levels":
        if not options.slope_by and fit.coefficients.high.iloc[PRICE] >= 0:
            yield "The price's interval includes 0: this log barely shows that demand falls with price."
        if SHAPE not in summary["fit_tests"]:
            yield "The log has too few different prices to test the shape of demand between them."
    if summary["certified"]:
        tested = f"The log does not reject the model (p = {summary['fit_p']:.2g}). "
        if not summary["fit_tests"]:
            tested = "No test of the model applies. "
        yield (
            f"{tested}The certificate: with confidence {_percent(1 - options.delta)}, if the model is right,"
            " every row's robust price earns at least its certified revenue in expectation."
            f" {CERTIFICATES[options.radius]}"
        )
    yield ASSUMPTION
    if options.cluster:
        yield f"The {summary['clusters']:,} groups of {options.cluster!r} are taken as independent."
        if summary["clusters"] < FEW_CLUSTERS:
            yield "With so few groups the tests are weak, and may pass a model that is plainly wrong."
    else:
        yield "Rows are taken as independent. If those of one day or customer are alike, use --cluster."


def as_lines(summary: dict[str, Any]) -> Iterator[str]:
    """Plain text, so that nothing from the log is taken for markup or for a terminal's control code."""
    low, high = summary["price_range"]
    yield f"{summary['offers']:,} offers, {summary['sales']:,} sold. Prices stay within {low:g} to {high:g}."
    names = [printable(name) for name in summary["coefficients"]]
    width = max(map(len, [*names, "log-odds of a sale"]))
    yield f"\n{'log-odds of a sale':{width}}  {'coefficient':>12}   {_percent(1 - summary['delta'])} interval"
    for shown, (name, value) in zip(names, summary["coefficients"].items(), strict=True):
        yield f"{shown:{width}}  {value:12.6g}   " + "{:.4g} to {:.4g}".format(*summary["intervals"][name])
    for name, level in summary["baselines"].items():
        yield printable(f"({name}={level} is the baseline)")
    net = f", net of a cost of {summary['cost']:g}" if summary["cost"] else ""
    yield f"\n{'':15}  {'mean price':>12}   expected revenue per offer{net}"
    promise = (
        f"{summary['mean_certified_revenue']:.6g} certified" if summary["certified"] else "not certified"
    )
    for kind, price, revenue, remark in [
        ("best flat price", "flat_price", "flat_revenue", ""),
        ("plug-in prices", "mean_plugin_price", "mean_plugin_revenue", ""),
        ("robust prices", "mean_robust_price", "mean_robust_revenue", f", {promise}"),
    ]:
        yield f"{kind:15}  {summary[price]:12.6g}   {summary[revenue]:.6g} as fitted{remark}"
    low, high = summary["held_out_gain_interval"]
    if low < high or summary["personal_gain"] > 1e-9:
        verdict = "" if low > 0 else " They earn less." if high < 0 else " It cannot be told from none."
        yield (
            f"Gain from personal prices over the best flat price: {summary['held_out_gain']:.2%} on held-out"
            f" rows ({low:.2%} to {high:.2%}), {summary['personal_gain']:.2%} as fitted.{verdict}"
        )
    yield ""
    yield from map(printable, summary["notes"])


def printable(text: str) -> str:
    return text if text.isprintable() else repr(text)[1:-1]


def _percent(share: float) -> str:
    return f"{100 * share:.12g}%"
