"""Experiments that test the theorems of Cao & Gao and of Chen, Miao & Wang.

The names in `__all__` are the public library. Each is imported when first used, since every job of the
workflow imports this file.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "fit_set": "parametric.offline",
    "UncertaintySet": "parametric.uncertainty",
    "NoEstimate": "parametric.offline",
    "make_instance": "parametric.instances",
    "Learner": "parametric.learner",
    "Seller": "pricing.seller",
    "Declared": "pricing.market",
    "InputError": "inputs",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'regretlab' has no attribute {name!r}")
    return getattr(import_module(f"regretlab.{_HOMES[name]}"), name)
