limits:
  sigmas: [0.001, 0.5]
  instances: [arms]
  horizon: 200
  runs: 6
