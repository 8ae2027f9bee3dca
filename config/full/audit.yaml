audit:
  epsilons: [0.1, 0.3, 1, 3]
  draws: 5e6
  tree_releases: 2e7
  tree_horizons: [6, 20, 40, 160, 1000, 62500, 1e6]
