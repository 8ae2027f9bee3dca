sales:
  redraws: 1e4
  epsilons: [0.1, 0.3, 1, 3, 10]
  customers: [500, 5e3, 5e4, 5e5]
  runs: 80
