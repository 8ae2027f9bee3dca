"""Logs on which the logistic model has no unique, finite fit."""

import numpy as np
import pandas as pd
from scipy.optimize import linprog

from regretlab.extras.saleslog.cells import are_labels
from regretlab.extras.saleslog.design import Design
from regretlab.extras.saleslog.programmes import solve_by_rows
from regretlab.extras.saleslog.suspects import check_not_derived
from regretlab.inputs import InputError

COLLINEAR = 1e-10  # the least eigenvalue of the columns' correlation matrix
_MERGE = "Correct the label, merge it with another, or leave out the column"


def check_answerable(offers: pd.DataFrame, design: Design, matrix: np.ndarray, sold: np.ndarray) -> None:
    """`sold` is the share of each row's offers that were taken."""
    options = design.options
    if sold.min() == 1 or sold.max() == 0:
        raise InputError(
            f"{'every' if sold[0] else 'no'} offer was taken, so the log cannot show how price matters:"
            f" it needs both the offers that sold and those that did not"
            + ". If a row totals many offers, name their count in --trials"
            * options.quantities
        )
    for name in options.all_features:
        if are_labels(offers[name]):
            _check_labels(offers[name], sold, _MERGE)
    if options.demand == "levels":
        _check_labels(offers[options.price], sold, "Correct that price, or leave out its rows")
    values, vectors = np.linalg.eigh(matrix.T @ matrix / len(sold))
    if values[0] < COLLINEAR:
        raise InputError(
            f"the columns {_involved(design, vectors[:, 0])} are collinear: one follows from the rest,"
            " so their effects cannot be told apart. Leave out a feature among them"
        )
    check_not_derived(offers, options)
    if (direction := separating_direction(matrix, sold)) is not None:
        raise InputError(
            f"separation: the outcome of some or all rows follows without exception from"
            f" {_involved(design, direction)}, so the fit has no finite coefficients."
            " Add rows, merge rare labels, or leave out a feature that gives the outcome away"
        )


def _check_labels(column: pd.Series, sold: np.ndarray, advice: str) -> None:
    """The commonest separation, often a slip of the pen, named by its label and row."""
    outcomes = pd.Series(sold, column.index).groupby(column, observed=True).agg(["mean", "size"])
    for label, (share, count) in outcomes[outcomes["mean"].isin([0, 1])].iterrows():
        raise InputError(
            f"separation: {'every' if share else 'no'} offer with {column.name!r} = {str(label)[:40]!r} was"
            f" taken ({count:,.0f} in all, the first in row {(column == label).idxmax()}), so the fit has no"
            f" finite coefficients. {advice}"
        )


def separating_direction(matrix: np.ndarray, sold: np.ndarray) -> np.ndarray | None:
    """A vector b whose margins (2y − 1)·x'b are all ≥ 0, with mean 1: complete or quasi-complete separation.

    The linear programme minimises ‖b‖₁, so that few columns are blamed. A row with both outcomes has x'b = 0.
    """
    signs, size = np.trunc(2 * sold - 1), matrix.shape[1]
    mean_row = signs @ matrix / len(signs)

    def solve(held: np.ndarray) -> np.ndarray | None:
        mixed = matrix[held[signs[held] == 0]]
        rows = np.vstack([signs[held, None] * matrix[held], mixed, -mixed])
        parts = linprog(  # b is the first half less the second
            np.ones(2 * size),
            A_ub=np.hstack([-rows, rows]),
            b_ub=np.zeros(len(rows)),
            A_eq=[np.r_[mean_row, -mean_row]],
            b_eq=[1.0],
        ).x
        return None if parts is None else parts[:size] - parts[size:]

    def slack(direction: np.ndarray) -> np.ndarray:
        margins = matrix @ direction
        return np.where(signs, signs * margins, -np.abs(margins))

    return solve_by_rows(solve, slack, len(signs))


def _involved(design: Design, direction: np.ndarray) -> str:
    weights = np.abs(direction[1:])
    return ", ".join(repr(design.names[j + 1]) for j in np.flatnonzero(weights > 1e-4 * weights.max()))
