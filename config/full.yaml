# The full scale, for a cluster. Keys that are absent come from default.yaml.

counterexamples:
  runs: 1000

coverage:
  sizes: [20, 200, 2000, 2e4]
  dimensions: [2, 4, 8, 16]
  kappas: [0.15, 0.21, 0.25, 0.3, 0.35, 0.4, 0.6]
  fixed_runs: 3000
  horizon: 1e4
  online_runs: 600
  likelihood_runs: 1000
  far_horizon: 1e15
  far_runs: 1000

regret:
  policies: [doo, doo-exact, doo-likelihood, greedy, thompson, explore-commit, uniform]
  growth: { horizon: 1e6, runs: 16 }
  exact: { horizon: 1e6, runs: 10 }
  long: { horizon: 1e7, runs: 12 }
  paper: { runs: 200 }
  dimensions: { values: [8, 16, 32, 64], horizon: 1e18, runs: 5 }
  engines:
    instances: [linear, single-index, logistic, arms, rank-one, queue]
    horizon: 3e4
    runs: 300
  rounds_per_shard: 5e7
  one_shard_per_instance: false

benchmark:
  runs: 96
  runs_per_shard: 48

approximation:
  instances: [logistic, rank-one, queue]
  sizes: [200, 630, 2000, 6300, 20000, 63000]
  runs: 100
  runs_per_shard: 50
  lemma_2_runs: 5000

robust:
  sizes: [200, 630, 2000, 6300, 20000, 63000]
  runs: 1200
  runs_per_shard: 400

applications:
  policies: [doo, doo-exact, greedy, thompson, explore-commit, uniform]
  waits: { customers: 2e6, runs: 100 }
  growth: { horizon: 1e6, runs: 12 }
  exact: { horizon: 31623, runs: 8 }
  long: { horizon: 1e7, runs: 10 }
  rounds_per_shard: 5e7
  one_shard_per_instance: false

proof-steps:
  instances: [linear, arms, logistic, queue, rank-one, rank-one-iid]
  horizon: 2e4
  runs: 600
  floors: [1, 2, 5, 10, 20, 50, 100]

limits:
  radii: [logdet, paper, lemma4]
  horizon: 1e4
  runs: 300
  freedoms: [2.5, 3, 4, 5, 10]
  factors: [2, 4, 8, 32, 128, 512, 2048]

privacy:
  horizons: [500, 2500, 12500, 62500]
  epsilons: [0.01, 0.03, 0.1, 0.3, 1, 3, 10]
  runs: 100
  runs_per_shard: 100

exponents:
  runs: 50
  runs_per_shard: 50
  cube_pairs: 2
  engine_runs: 10000
  theory_runs: 40
  schedule_runs: 100

pricing-proof:
  cases: # the first two on the theorem's own grid
    - {dimension: 1, tilt: 0, cubes: 631, horizon: 1e14, top_price: 1, price_unit: 1}
    - {dimension: 1, tilt: 0.9, cubes: 399, horizon: 1e13, top_price: 1, price_unit: 1}
    - {dimension: 2, tilt: 0.5, cubes: 9, horizon: 1e14, top_price: 1, price_unit: 1}
    - {dimension: 1, tilt: 0, cubes: 1, horizon: 1e16, top_price: 0.8, price_unit: 0.0001}
  runs_per_cube: 160
  runs_per_shard: 20000
  split_markets: [{dimension: 1, tilt: 0}, {dimension: 2, tilt: 0.5}]
  split_runs: 500

lower-bound:
  report_epsilons: [0.03, 0.1, 0.3, 1, 1.5, 3]
  report_draws: 5e5
  epsilons: [0.3, 1]
  dimensions: [1, 2, 3]
  runs: 60

audit:
  epsilons: [0.1, 0.3, 1, 3]
  more_epsilons: [5]
  draws: 5e6
  tree_releases: 1e7
  tree_horizons: [6, 20, 40, 160, 1000, 62500, 1e6]

frontier:
  epsilons: [0.03, 0.1, 0.3, 1, 3, 10, 30]
  held_out:
    - { market: linear-demand, prices: [0, 3] }
    - { market: linear-demand, prices: [0.5, 7.5] }
    - { market: purchase, dimension: 1 }
    - { market: purchase, dimension: 2 }
    - { market: purchase, dimension: 3 }
    - { market: curved }
  held_out_epsilons: [1, 3, 10]
  random_epsilons: [1, 3, 10]
  random_markets: 500
  growth_horizons: [1e3, 4e3, 16e3, 64e3, 256e3, 1024e3]
  covered:
    - { market: purchase, dimension: 1 }
    - { market: purchase, dimension: 3 }
    - { market: linear-demand, prices: [0.5, 7.5] }
  runs: 100
  rival_runs: 50
  coverage_runs: 2000
  audit_draws: 5e5

sales:
  redraws: 2000
  epsilons: [0.1, 0.3, 1, 3, 10]
  customers: [500, 5e3, 5e4, 5e5]
  runs: 24
