"""The figures that the regret and applications notebooks share."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from regretlab.plotting import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PREDICTION,
    Results,
    curve,
    legend_below,
    palette,
    panels,
)

LOG_LOG: dict[str, Any] = {"xscale": "log", "yscale": "log"}
ROUNDS, AFTER = "rounds N", "regret after the warm-up"


def guide(ax: Axes, table: pd.DataFrame, x: str, exponent: float, **style: Any) -> None:
    """A power law through the table's last point."""
    sizes = table[x].to_numpy(float)
    ax.plot(sizes, table.estimate.iloc[-1] * (sizes / sizes[-1]) ** exponent, **(PREDICTION | style))


def not_run(axes: list[Axes], reason: str) -> None:
    for ax in axes:
        ax.set_axis_off()
    axes[0].text(0.5, 0.5, f"Not run: {reason}.", ha="center", transform=axes[0].transAxes)


def rows_of(table: pd.DataFrame, **values: Any) -> pd.DataFrame:
    return table[(table[list(values)] == pd.Series(values)).all(axis=1)]


def cited(claim: str) -> str:
    """`Theorem 3` for `cao-gao/theorem-3`."""
    return claim.rpartition("/")[2].replace("-", " ").capitalize()


def _over_slopes(question: str, instances: Any, labels: list[str]) -> tuple[Figure, list[list[Axes]]]:
    """A column per instance: a panel of regret for each label, over one of local slopes."""
    count, heights = len(instances), [5] * len(labels) + [3]
    figure, axes = panels(question, count, len(heights), 2.1, sharex="col", height_ratios=heights)
    columns = [axes[i::count] for i in range(count)]
    for instance, column in zip(instances, columns, strict=True):
        column[0].set_title(instance, parse_math=False)
        column[-1].axhline(0.5, **PREDICTION)
        column[-1].set(ylim=(-0.05, 1.25), yticks=[0, 0.5, 1])
    return figure, columns


def _label(columns: list[list[Axes]], labels: list[str]) -> None:
    """After drawing, since seaborn writes its own labels."""
    for column in columns:
        for ax, text in zip(column, [*labels, "local slope"], strict=True):
            ax.set(xscale="log", xlabel=ROUNDS * (ax is column[-1]), ylabel=text * (column is columns[0]))
            ax.set(yscale="linear" if ax is column[-1] else "log")
            ax.minorticks_off()


def extended(table: pd.DataFrame) -> pd.DataFrame:
    """Each policy's curve, carried on past its end by its long runs."""
    both = pd.concat([rows_of(table, part="policies"), rows_of(table, part="long")])
    ends = both.rounds.where(both.part == "policies").groupby([both.instance, both.series]).transform("max")
    return both[(both.part == "policies") | (both.rounds > ends)]


def growth(results: Results, question: str) -> Figure:
    """Every policy's regret against N, with the practical radius."""
    regret, slopes = (extended(results.table(name)) for name in ("growth", "slopes"))
    first = min(1000, regret.rounds.max() / 30)  # earlier rounds show little but the warm-up's head start
    regret, slopes = regret[regret.rounds >= first], slopes[slopes.rounds >= first]
    slopes = slopes.assign(**{end: slopes[end].where(slopes.series == "doo") for end in ("low", "high")})
    colours, instances = palette(regret.series), regret.instance.unique()
    figure, columns = _over_slopes(question, instances, [AFTER])
    for instance, (top, bottom) in zip(instances, columns, strict=True):
        for policy, table in rows_of(regret, instance=instance).groupby("series", sort=False):
            style = {"color": colours[str(policy)], "linewidth": 2.2 if policy == "doo" else 1.1}
            curve(top, table, "rounds", label=policy, **style)
            curve(bottom, rows_of(slopes, instance=instance, series=policy), "rounds", **style)
        guide(top, rows_of(regret, instance=instance, series="doo"), "rounds", 0.5, label="√N")
    _label(columns, [AFTER])
    legend_below(figure)
    return figure


def bound(results: Results, question: str) -> Figure:
    """A row for each theorem: DOO's regret with its radius, under its bound, at each level of noise."""
    bounds, slopes = results.table("bounds"), rows_of(results.table("slopes"), part="paper")
    instances, theorems = bounds.instance.unique(), sorted(bounds.theorem.unique(), reverse=True)
    labels = [f"regret, {cited(theorem)}" for theorem in theorems]
    figure, columns = _over_slopes(question, instances, labels)
    for instance, (*tops, bottom) in zip(instances, columns, strict=True):
        for theorem, top, marker in zip(theorems, tops, "os", strict=False):
            runs = rows_of(bounds, instance=instance, theorem=theorem)
            if runs.empty:
                top.text(0.5, 0.5, "does not apply", ha="center", size=8, transform=top.transAxes)
                top.tick_params(axis="y", which="both", left=False, labelleft=False)
                continue
            top.plot(runs.groupby("rounds").trivial.max(), color=GREY, linewidth=3, alpha=0.6)
            for (noise, table), colour in zip(
                runs.groupby("series", sort=False), (ORANGE, BLUE, GREEN), strict=False
            ):
                style = {"color": colour, "marker": marker, "markersize": 4}
                curve(top, table, "rounds", label=f"σ = {table.sigma.iloc[0]:g}", **style)
                top.plot(table.rounds, table.bound, color=colour, linestyle=":")
                curve(
                    bottom,
                    rows_of(slopes, instance=instance, theorem=theorem, series=noise),
                    "rounds",
                    **style,
                )
            top.set_yscale("log")
            top.set_ylim(bottom=runs.low.min() / 100)
            top.legend(loc="lower right", ncols=2, fontsize=7, handlelength=1, columnspacing=0.8, borderpad=0)
    keys = {
        "regret of DOO": Line2D([], [], color="black"),
        "the bound": Line2D([], [], color="black", linestyle=":"),
        r"the trivial bound $\beta_r N$": Line2D([], [], color=GREY, linewidth=3, alpha=0.6),
        "slope of √N": Line2D([], [], **PREDICTION),
    }
    figure.legend(keys.values(), keys.keys(), loc="outside lower center", ncols=4)
    _label(columns, labels)
    return figure


def gaps(results: Results, question: str, instance: str, gap_label: str) -> Figure:
    """Regret against the scaled gap for each horizon, and its maximum against N."""
    figure, (profile, worst) = panels(question, 2)
    table = results.table("gaps")
    if table.empty:
        not_run([profile, worst], f"{instance} is not among the instances")
        return figure
    peaks = table.loc[table.groupby("rounds").estimate.idxmax()]
    shades = np.linspace(0.7, 0, len(peaks))
    for (horizon, rows), shade in zip(table.groupby("rounds"), shades, strict=True):
        scaled = rows.assign(
            **{column: rows[column] / rows.rounds**0.5 for column in ("estimate", "low", "high")}
        )
        curve(profile, scaled, "level", color=str(shade), marker="o", label=f"N = {horizon:,}")
    profile.set(xlabel=gap_label, ylabel="regret / √N", ylim=(0, None))
    profile.legend()
    fixed = rows_of(results.table("growth"), part="policies", instance=instance, series="doo")
    curve(worst, peaks, "rounds", color=BLUE, marker="o", label="worst gap for each N")
    curve(
        worst, fixed[fixed.rounds >= peaks.rounds.min()], "rounds", color=ORANGE, label="one fixed instance"
    )
    guide(worst, peaks, "rounds", 0.5, label="√N")
    worst.set(**LOG_LOG, xlabel=ROUNDS, ylabel=AFTER)
    worst.minorticks_off()
    worst.legend()
    return figure


def dimension(results: Results, question: str) -> Figure:
    """Regret against d for each radius, with the order that is claimed for it."""
    figure, axes = panels(question, 3, height=2.3)
    table = results.table("dimensions")
    if table.empty:
        not_run(axes, "linear is not among the instances")
        return figure
    orders = {"cao-gao/theorem-3": 1.5, "cao-gao/proposition-1": 1.0, "practical": 1.0}
    drawn = table[table.series.isin(list(orders))]
    for ax, (series, order) in zip(axes, orders.items(), strict=True):
        rows, colour = rows_of(table, series=series), GREEN if series == "practical" else BLUE
        curve(ax, rows, "level", color=colour, marker="o", label="regret of DOO")
        guide(ax, rows, "level", order, label=f"$d^{{{order:g}}}$")
        ax.set(
            **LOG_LOG, xlabel="dimension d", ylabel=f"regret at N = {rows.rounds.max():,}" * (ax is axes[0])
        )
        ax.set_title("Practical radius" if series == "practical" else f"Radius of {cited(series)}, small σ")
        ax.set_xticks(rows.level, [f"{d:g}" for d in rows.level])
        ax.set(ylim=(drawn.low.min() / 1.5, drawn.high.max() * 2))
        ax.minorticks_off()
        ax.legend(loc="upper left")
    return figure
