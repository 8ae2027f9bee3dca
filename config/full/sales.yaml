sales:
  redraws: 1e4
  epsilons: [0.1, 0.3, 1, 3, 10]
  customers: [1e3, 1e4, 1e5, 1e6]
  runs: 100
