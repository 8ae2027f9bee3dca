coverage:
  sizes: [20, 200, 2000, 2e4]
  dimensions: [2, 4, 8, 16]
  fixed_runs: 2e4
  horizon: 1e4
  online_runs: 2000
