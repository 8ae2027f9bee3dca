regret:
  instances: [linear, arms, logistic] # or a model of your own, as a path that ends in .py
  policies: [doo, doo-exact, greedy, thompson, explore-commit, uniform]
  delta: 0.05
  growth: { horizon: 1e5, runs: 16 }
  exact: { horizon: 1e5, runs: 3 }
  long: { horizon: 1e6, runs: 12 }
  long_for: [linear]
  paper: { horizon: 1e5, runs: 2 }
  small_noise: { horizon: 31623, runs: 80 } # 73 clean runs put a failure rate below 2δ
  gaps: { horizons: [1e3, 1e4, 1e5], scaled: [2, 4, 6, 8, 16], runs: 16 }
  dimensions: { values: [4, 8, 16], horizon: 1e4, runs: 6 }
  rounds_per_shard: 2.4e7
  one_shard_per_instance: false
