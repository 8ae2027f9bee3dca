# The default scale, for a laptop. Each study's plan.py gives the meaning and limits of its keys.

counterexamples: # the exact cases have nothing to set
  runs: 100 # of Theorem 3's case; from 73 on, no failure in any is evidence of a chance below 2δ

coverage:
  instances: [linear, arms, logistic, single-index, rank-one, queue]  # a model's file works too
  delta: 0.05
  sizes: [2000]  # the verdicts are at the largest
  dimensions: []  # further ones of `linear`
  kappas: [0.25, 0.3, 0.35]  # lengths of `linear`'s features
  fixed_runs: 1000
  horizon: 1000
  online_runs: 300
  likelihood_runs: 1000  # with 800, a coverage of exactly 95% could not be supported
  radii: []  # radii of your own, as paths that end in .py
  far_for: [linear, logistic, single-index]  # those of the instances on which Theorem 2 is judged in leaps
  far_horizon: 1e12
  far_runs: 200  # from 149 runs on, no failure in any is evidence of 95% coverage

regret:
  instances: [linear, single-index, logistic, arms] # or a model of your own, as a path that ends in .py
  policies: [doo, doo-likelihood, greedy, thompson, explore-commit, uniform] # also doo-exact, or a policy's file
  delta: 0.05
  growth: { horizon: 1e5, runs: 12 }
  exact: { horizon: 1e5, runs: 3 } # for doo-exact
  long: { horizon: 316228, runs: 12 }
  long_for: [linear]
  paper: { horizon: 1e30, runs: 80, leap_growth: 0.01 } # with each theorem's own radius and warm-up
  dimensions: { values: [8, 16, 32], horizon: 1e16, runs: 4, leap_growth: 0.3 }
  engines:
    instances: [linear, single-index, logistic]
    horizon: 1e4
    runs: 100 # for an interval of about ±6%, where the tolerance is 10%
    growths: [0.1, 1] # besides the usual 0.01
  rounds_per_shard: 2.4e7
  one_shard_per_instance: true

benchmark:
  bounds: [4, 6, 8, 10]  # S
  dimensions: [3, 5]  # besides the published 2
  dimensions_bound: 6
  horizon: 4000
  delta: 0.05
  runs: 32
  runs_per_shard: 16
  policies: []  # policies of your own, as paths that end in .py

approximation:
  instances: [logistic, rank-one]  # for least squares every gap is zero
  sizes: [200, 2000, 20000] # observations
  runs: 20 # data sets at each size
  runs_per_shard: 20
  lemma_2_runs: 300

robust:
  instances: [linear, logistic, single-index, rank-one, queue] # names, or files such as examples/poisson_demand.py
  sizes: [200, 2000, 20000] # observations; the verdicts are at the largest
  runs: 200 # data sets at each size; from 149 on, no failure in any is evidence of 95% coverage
  runs_per_shard: 400

applications:
  instances: [rank-one, rank-one-iid, queue] # rank-one's context is fixed, or new in each round
  policies: [doo, greedy, explore-commit]
  delta: 0.05
  waits: { prices: [4, 5, 6, 7, 8, 9], customers: 2e5, runs: 20 }
  growth: { horizon: 1e5, runs: 10 }
  exact: { horizon: 3162, runs: 4 } # for doo-exact
  long: { horizon: 316228, runs: 10 }
  long_for: [rank-one]
  rounds_per_shard: 2.4e7
  one_shard_per_instance: true

proof-steps:
  instances: [linear, arms, rank-one, rank-one-iid]
  horizon: 2000
  runs: 200  # from 149 runs on, no failure in any is evidence of 95% coverage
  delta: 0.05
  floors: [1, 2, 5, 10, 20]  # Corollary 3's λ₀

limits:
  bounded: [linear, arms, logistic, single-index, rank-one]  # the paper states no constant for the queue
  instances: [linear, arms]
  radii: [logdet, paper]
  horizon: 2000
  runs: 200
  delta: 0.05
  freedoms: [2.5, 5]
  factors: [2, 8, 512, 2048]

privacy:
  markets: [linear-demand, purchase] # names, or files such as examples/logit_market.py
  policies: [central, local] # names or files; quadrisection always runs beside them
  horizons: [2500, 62500]
  epsilons: [0.1, 1, 10]
  runs: 20
  runs_per_shard: 20

exponents:
  dimensions: [1, 2, 3]
  horizons: [1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e16, 1e18, 1e20, 1e22, 1e26, 1e30, 1e32, 1e34]
  epsilon: 1
  curve_epsilons: [0.1, 10]
  final_epsilons: [0.03, 0.3, 3]
  runs: 16
  runs_per_shard: 16
  cube_pairs: 1
  engine_runs: 1000
  theory_horizon: 1e7
  theory_runs: 6
  growths: [0.002, 0.02, 0.05, 0.2]
  schedule_runs: 6

pricing-proof:
  epsilon: 1
  cases:
    - {dimension: 1, tilt: 0, cubes: 4, horizon: 1e14, top_price: 1, price_unit: 1}
    - {dimension: 2, tilt: 0.5, cubes: 4, horizon: 1e14, top_price: 1, price_unit: 1}
    # Steep demand, where the powers of C_H in EC.12 matter.
    - {dimension: 1, tilt: 0, cubes: 1, horizon: 1e16, top_price: 0.8, price_unit: 0.0001}
  runs_per_cube: 160 # with no failure, the union bound is below 0.05 from 152 on
  runs_per_shard: 2500
  split_markets: [{dimension: 1, tilt: 0}]
  split_cubes: [4, 16, 64, 256, 4096, 65536, 1048576]
  split_horizon: 1e18
  split_epsilon: 0.1 # so that the privacy term stands clear of the noise in the learning term
  split_runs: 32

lower-bound:
  report_epsilons: [0.1, 0.3, 1, 3]
  report_draws: 1e5
  epsilons: [1]
  dimensions: [1, 2]
  leap_horizons: [1e3, 1e6, 1e9, 1e12, 1e15, 1e18]
  runs: 20

audit:
  epsilons: [1]
  more_epsilons: [0.3, 3] # for the two sharpest audits only: the report and the shallowest tree
  draws: 5e5 # for each input; half choose the event and half measure it
  tree_releases: 4e6 # for each input and horizon
  tree_horizons: [6, 40, 1000, 62500]

frontier:
  horizon: 62500
  epsilons: [0.1, 1, 10]
  held_out: [{ market: curved }] # other built-in markets, all of which informed the design
  held_out_epsilons: [1, 10]
  random_markets: 300 # that no tuning saw, with one run on each
  random_epsilons: [1]
  growth_horizons: [1e3, 4e3, 16e3, 64e3, 128e3] # for the exponents in T and the break-even
  covered: [{ market: purchase, dimension: 1 }] # where private-doo's coverage is measured, besides linear-demand
  runs: 16
  rival_runs: 10 # of central and local, of frozen policies, and of flat prices on linear-demand
  coverage_runs: 200
  audit_epsilon: 1
  more_audit_epsilons: [0.3, 4] # at 4, batched-local sends two bits
  audit_draws: 1e5 # for each input

sales:
  log: null  # the apple survey; or {file: offers.csv, price: ..., sold: ..., features: [...]}
  redraws: 200
  policies: [quadrisection, central, local, batched-central, batched-local, private-doo]
  epsilons: [0.1, 1, 10]
  customers: [500, 5e3, 5e4]
  runs: 10
