"""Random streams derived from names, so that adding an experiment moves nobody else's data."""

import hashlib

import numpy as np


def stream(seed: int, *names: object) -> np.random.Generator:
    """The generator for a seed and names, such as (study, instance, replicate, purpose)."""
    label = "\0".join(map(str, (seed, *names)))
    return np.random.default_rng(int.from_bytes(hashlib.sha256(label.encode()).digest()))
