"""The built-in markets and policies by name. A new one is a file and a line here."""

from regretlab.pricing.markets import hard, linear_demand, purchase
from regretlab.pricing.policies import central, local, quadrisection

MARKETS = {
    "linear-demand": linear_demand,
    "purchase": purchase,
    "hard": hard,
}
POLICIES = {
    "quadrisection": quadrisection.POLICY,
    "central": central.POLICY,
    "local": local.POLICY,
}
