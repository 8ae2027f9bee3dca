"""Experiments that test the theorems of Cao & Gao and of Chen, Miao & Wang.

The names in `__all__` are the public library. Each is imported when first used, since every job of the
workflow imports this file.
"""

from importlib import import_module
from typing import Any

from regretlab import sources

sources.watch(sources.PACKAGE)

_HOMES = {
    "fit_set": "regretlab.running.offline",
    "UncertaintySet": "regretlab.parametric.robust",
    "NoEstimate": "regretlab.running.offline",
    "make_instance": "regretlab.catalogue.instances",
    "simulate": "regretlab.running.curves",
    "load_study": "regretlab.pipeline.finished",
    "Learner": "regretlab.running.learner",
    "Seller": "regretlab.running.seller",
    **dict.fromkeys(["LocalSeller", "LocalCustomer"], "regretlab.running.sides"),
    "Declared": "regretlab.pricing.market",
    "price_log": "regretlab.extras.saleslog.advice",
    "InputError": "regretlab.inputs",
    # For a study of your own.
    **dict.fromkeys(["Strict", "within"], "regretlab.inputs"),
    **dict.fromkeys(["Task", "blocks"], "regretlab.pipeline.tasks"),
    "stream": "regretlab.streams",
    **dict.fromkeys(["Claim", "Bound", "at_most", "at_least", "equals"], "regretlab.evidence.verdicts"),
    **dict.fromkeys(["Interval", "exactly", "share", "mean", "bootstrap"], "regretlab.evidence.intervals"),
    "rate": "regretlab.evidence.rates",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'regretlab' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
