lower-bound:
  report_draws: 2e3
  dimensions: [1]
  step_horizons: [1e3, 1e4]
  leap_horizons: [1e3, 1e9, 1e15]
  runs: 4
