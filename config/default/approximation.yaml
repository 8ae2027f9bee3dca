approximation:
  instances: [linear, arms, logistic, rank-one, queue]
  sizes: [200, 2000, 20000] # observations
  runs: 20 # data sets at each size
  runs_per_shard: 20
