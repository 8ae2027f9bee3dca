"""Which paper's half of the library a name or a user's file belongs to."""

from pathlib import Path

from regretlab.catalogue import model_files, pricing_files, radius_files
from regretlab.catalogue.instances import INSTANCES
from regretlab.catalogue.markets import MARKETS
from regretlab.inputs import InputError, unknown


def is_parametric(subject: str | Path) -> bool:
    """True for Cao & Gao's half, and false for pricing."""
    if not isinstance(subject, Path):
        if subject not in INSTANCES and subject not in MARKETS:
            raise unknown("instance", subject, [*INSTANCES, *MARKETS])
        return subject in INSTANCES
    if model_files.is_model(subject) or model_files.is_policy(subject):
        return True
    if pricing_files.is_market(subject) or pricing_files.is_policy(subject):
        return False
    if radius_files.is_radius(subject):
        return True
    raise InputError(f"{subject} defines no model, market, policy or radius: start from a file in examples/")
