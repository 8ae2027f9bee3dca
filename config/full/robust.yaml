robust:
  sizes: [200, 630, 2000, 6300, 20000, 63000, 200000]
  runs: 4000
  runs_per_shard: 1000
