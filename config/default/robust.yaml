robust:
  instances: [linear, arms, logistic, rank-one, queue] # names, or files such as examples/poisson_demand.py
  sizes: [200, 2000, 20000] # observations
  runs: 400 # data sets at each size
  runs_per_shard: 400
