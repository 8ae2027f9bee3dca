audit:
  epsilons: [1]
  draws: 5e5 # for each input; half choose the event and half measure it
  tree_releases: 4e6 # for each input and horizon
  tree_horizons: [6, 40, 1000, 62500]
