sales:
  redraws: 10
  policies: [quadrisection, central]
  epsilons: [1]
  customers: [1e3, 3e3]
  runs: 3
