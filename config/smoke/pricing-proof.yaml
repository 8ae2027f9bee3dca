pricing-proof:
  cases:
    - {dimension: 2, tilt: 0.5, cubes: 4, horizon: 1e12, top_price: 1, price_unit: 1}
  runs_per_cube: 10
  split_cubes: [64, 4096, 262144]
  split_runs: 4
