pricing-proof:
  epsilon: 1
  cases:
    - {dimension: 1, tilt: 0, cubes: 4, horizon: 1e14, top_price: 1, price_unit: 1}
    - {dimension: 2, tilt: 0.5, cubes: 4, horizon: 1e14, top_price: 1, price_unit: 1}
    # Steep demand, with the best price in the top quarter: built to break EC.12 and Corollary EC.1 as printed.
    - {dimension: 1, tilt: 0, cubes: 1, horizon: 1e16, top_price: 0.8, price_unit: 0.0001}
  runs_per_cube: 200 # with no failure, the union bound is below 0.05 from 152 on
  runs_per_shard: 2000
  split_markets: [{dimension: 1, tilt: 0}, {dimension: 2, tilt: 0.5}]
  split_cubes: [4, 16, 64, 256, 4096, 65536, 1048576]
  split_horizon: 1e18
  split_epsilon: 0.1 # so that the privacy term stands clear of the noise in the learning term
  split_runs: 32
