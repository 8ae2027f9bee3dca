lower-bound:
  report_epsilons: [0.1, 0.3, 1, 3]
  report_draws: 1e5
  epsilons: [1]
  dimensions: [1, 2]
  policies: [local, batched-local]
  step_horizons: [1e3, 1e4, 1e5, 5e5]
  leap_horizons: [1e3, 1e6, 1e9, 1e12, 1e15, 1e18]
  runs: 20
