limits:
  bounded: [linear, arms, logistic, rank-one]  # the paper states no constant for the queue
  sigmas: [0.0001, 0.001, 0.01, 0.1, 0.5]
  instances: [linear, arms]
  radii: [logdet, paper]
  horizon: 2000
  runs: 200
  delta: 0.05
  freedoms: [2.5, 5]
  factors: [2, 8, 512, 2048]
