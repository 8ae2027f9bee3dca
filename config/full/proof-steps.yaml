proof-steps:
  horizon: 2e4
  runs: 1000
  floors: [1, 2, 5, 10, 20, 50, 100]
  dimensions: [1, 2, 4, 8, 16, 32, 64]
