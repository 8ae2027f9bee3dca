coverage:
  instances: [linear, arms, logistic, rank-one, queue]  # a model's file works too
  delta: 0.05
  sizes: [20, 200, 2000]
  dimensions: [2, 4, 8]
  kappas: [0.15, 0.21, 0.25, 0.3, 0.35, 0.4, 0.6]
  fixed_runs: 2000
  horizon: 1000
  online_runs: 300
