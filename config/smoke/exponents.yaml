exponents:
  dimensions: [1]
  horizons: [1e6, 1e10, 1e14, 1e16, 1e18]
  curve_epsilons: [10]
  final_epsilons: []
  runs: 4
  engine_runs: 40
  growths: [0.01, 0.2]
  schedule_runs: 4
