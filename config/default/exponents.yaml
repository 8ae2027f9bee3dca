exponents:
  dimensions: [1, 2, 3]
  horizons: [1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18]
  fit_from: 1e16
  epsilon: 1
  curve_epsilons: [0.1, 10]
  final_epsilons: [0.03, 0.3, 3]
  runs: 12
  runs_per_shard: 12
  cube_pairs: 1
  engine_runs: 2000
  growths: [0.002, 0.01, 0.05, 0.2]
  schedule_runs: 16
