applications:
  waits: { customers: 2e4, runs: 4 }
  growth: { horizon: 2000, runs: 3 }
  exact: { horizon: 2000, runs: 2 }
  long: { horizon: 6325, runs: 2 }
  paper: { horizon: 2000 }
  crossover_horizon: 6325
  small_noise: { horizon: 2000, runs: 2 }
  gaps: { horizons: [1000, 2000], scaled: [10, 20, 50], runs: 3 }
  one_shard_per_instance: true
