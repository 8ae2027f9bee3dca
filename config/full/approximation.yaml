approximation:
  sizes: [200, 630, 2000, 6300, 20000, 63000]
  runs: 300
  runs_per_shard: 150
