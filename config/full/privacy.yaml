privacy:
  epsilons: [0.01, 0.03, 0.1, 0.3, 1, 3, 10]
  runs: 1000
  runs_per_shard: 500
