applications:
  waits: { customers: 2e6, runs: 100 }
  growth: { horizon: 1e6, runs: 48 }
  exact: { horizon: 31623, runs: 12 }
  long: { horizon: 1e7, runs: 10 }
  paper: { horizon: 1e6, runs: 4 }
  crossover_horizon: 1e7
  small_noise: { horizon: 1e6, runs: 10 }
  gaps: { horizons: [1e3, 1e4, 1e5, 1e6], scaled: [5, 10, 15, 20, 30, 40], runs: 48 }
  rounds_per_shard: 5e7
