proof-steps:
  instances: [logistic, rank-one-iid]
  horizon: 300
  runs: 6
