"""Cao & Gao: one uncertainty set for any parametric model, for robust and for optimistic decisions.

In the paper's order:

    model, links      Y = φ(f_θ(x, a)) + noise, and the reward r(x, a; θ)
    oracle, design    the estimate (8) and the matrix (9)
    chain, sets       from (UQ₀) to the ellipsoid (S)
    bounds, extremes  (UQ) and its linearisation: for one action, and for arrays of them
    radii             Section 3's formulas for ρ
    robust            (RCO)
    doo, schedules    Algorithm 1, and its inputs τ and ρₙ
    theorems          the statements, printed and repaired
    warm_up           the τ that they ask for on an instance
    models/           the examples and applications

Not in the paper: `rivals` (other policies and radii), the engines `simulator` and `leap`, `settings`
and numerics/.
"""
