regret:
  growth: { horizon: 1e6, runs: 100 }
  exact: { horizon: 1e6, runs: 20 }
  long: { horizon: 1e7, runs: 20 }
  long_for: [linear, arms]
  paper: { horizon: 1e7, runs: 3 }
  small_noise: { horizon: 1e6, runs: 100 }
  gaps: { horizons: [1e3, 1e4, 1e5, 1e6], scaled: [2, 4, 6, 8, 12, 16], runs: 64 }
  dimensions: { values: [4, 8, 16, 32], horizon: 1e5, runs: 8 }
  rounds_per_shard: 5e7
