privacy:
  markets: [linear-demand]
  horizons: [500, 2500]
  epsilons: [0.1, 10]
  runs: 4
