lower-bound:
  report_epsilons: [0.03, 0.1, 0.3, 1, 1.5, 3]
  report_draws: 5e5
  epsilons: [0.3, 1]
  dimensions: [1, 2, 3]
  step_horizons: [1e3, 1e4, 1e5, 1e6, 5e6]
  runs: 60
