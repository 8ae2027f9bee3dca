approximation:
  instances: [logistic]
  sizes: [200, 600]
  runs: 3
