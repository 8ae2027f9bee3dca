# The smoke scale only exercises the code. Keys that are absent come from default.yaml.

counterexamples:
  runs: 4

coverage:
  instances: [linear, logistic]
  sizes: [20, 200]
  dimensions: [2, 4]
  fixed_runs: 30
  horizon: 200
  online_runs: 10
  likelihood_runs: 10
  far_for: [linear]
  far_runs: 4

regret:
  instances: [linear, logistic, arms]
  policies: [doo, greedy, thompson, explore-commit, uniform]
  growth: { horizon: 4000, runs: 3 }
  exact: { horizon: 4000, runs: 2 }
  long: { horizon: 12649, runs: 2 }
  paper: { runs: 2, leap_growth: 0.3 }
  dimensions: { values: [4, 8], runs: 2 }
  engines: { instances: [linear], horizon: 1000, runs: 4 }
  one_shard_per_instance: true

benchmark:
  bounds: [4, 10]
  dimensions: [3]
  runs: 2

approximation:
  instances: [logistic]
  sizes: [200, 600]
  runs: 3
  lemma_2_runs: 10

robust:
  instances: [linear, queue]
  sizes: [100, 300, 900]
  runs: 8

applications:
  policies: [doo, greedy, thompson, explore-commit, uniform]
  waits: { customers: 2e4, runs: 4 }
  growth: { horizon: 2000, runs: 3 }
  exact: { horizon: 2000, runs: 2 }
  long: { horizon: 6325, runs: 2 }
  one_shard_per_instance: true

proof-steps:
  instances: [arms, rank-one-iid]
  horizon: 300
  runs: 6

limits:
  instances: [arms]
  horizon: 200
  runs: 6

privacy:
  markets: [linear-demand]
  horizons: [500, 2500]
  epsilons: [0.1, 10]
  runs: 4

exponents:
  dimensions: [1]
  horizons: [1e6, 1e14, 1e30, 1e34]
  curve_epsilons: [10]
  final_epsilons: []
  runs: 3
  engine_runs: 40
  theory_horizon: 1e4
  theory_runs: 3
  growths: [0.02, 0.2]
  schedule_runs: 3

pricing-proof:
  cases:
    - {dimension: 2, tilt: 0.5, cubes: 4, horizon: 1e12, top_price: 1, price_unit: 1}
  runs_per_cube: 10
  split_cubes: [64, 4096, 262144]
  split_runs: 4

lower-bound:
  report_draws: 2e3
  dimensions: [1]
  leap_horizons: [1e3, 1e9, 1e15]
  runs: 4

audit:
  more_epsilons: [3]
  draws: 2e4
  tree_releases: 4e4

frontier:
  horizon: 4000
  epsilons: [1]
  held_out: [{ market: purchase, dimension: 1 }, { market: curved }]
  held_out_epsilons: [1]
  random_markets: 4
  growth_horizons: [1e3, 2e3]
  runs: 6
  rival_runs: 4
  coverage_runs: 20
  more_audit_epsilons: []
  audit_draws: 2000

sales:
  redraws: 10
  policies: [quadrisection, central]
  epsilons: [1]
  customers: [1e3, 3e3]
  runs: 3
