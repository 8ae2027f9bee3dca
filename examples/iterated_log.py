"""A radius of your own: give this file as `--set radius=FILE`, or under `radii` in the coverage study.

It is a guess, shaped like the law of the iterated logarithm. Nothing proves that it covers.
"""

import math


def radius(view):
    spent = math.log(1 + math.log(1 + view.observations)) - math.log(view.delta)
    return view.scale * math.sqrt(view.dimension + 3 * spent)
