sales:
  log: null  # the apple survey; or {file: offers.csv, price: ..., sold: ..., features: [...]}
  redraws: 300
  policies: [quadrisection, central, local, batched-central, batched-local, private-doo]
  epsilons: [0.1, 1, 10]
  customers: [500, 5e3, 5e4]
  runs: 16
