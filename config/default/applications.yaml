applications:
  instances: [queue, rank-one, rank-one-iid] # rank-one's context is fixed, or new in each round
  policies: [doo, doo-exact, greedy, thompson, explore-commit, uniform]
  delta: 0.05
  waits: { prices: [4, 5, 6, 7, 8, 9], customers: 2e5, runs: 20 }
  growth: { horizon: 1e5, runs: 10 }
  exact: { horizon: 3162, runs: 4 }
  long: { horizon: 1e6, runs: 10 }
  long_for: [rank-one]
  paper: { horizon: 1e5, runs: 2 }
  crossover_horizon: 1e6 # of the queue with Proposition 1's radius
  small_noise: { horizon: 1e5, runs: 5 }
  gaps: { horizons: [1000, 3162, 10000], scaled: [5, 10, 15, 20, 30], runs: 56 }
  rounds_per_shard: 2.4e7
  one_shard_per_instance: false
