regret:
  growth: { horizon: 4000, runs: 3 }
  exact: { horizon: 4000, runs: 2 }
  long: { horizon: 12649, runs: 2 }
  paper: { horizon: 4000, runs: 2 }
  small_noise: { horizon: 4000, runs: 3 }
  gaps: { horizons: [1000, 4000], scaled: [2, 6, 16], runs: 3 }
  dimensions: { values: [4, 8], horizon: 1000, runs: 3 }
  one_shard_per_instance: true
