coverage:
  instances: [linear, logistic]
  sizes: [20, 200]
  dimensions: [2, 4]
  fixed_runs: 30
  horizon: 200
  online_runs: 10
