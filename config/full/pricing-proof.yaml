pricing-proof:
  cases: # the first two on the theorem's own grid
    - {dimension: 1, tilt: 0, cubes: 631, horizon: 1e14, top_price: 1, price_unit: 1}
    - {dimension: 1, tilt: 0.9, cubes: 399, horizon: 1e13, top_price: 1, price_unit: 1}
    - {dimension: 2, tilt: 0.5, cubes: 9, horizon: 1e14, top_price: 1, price_unit: 1}
    - {dimension: 1, tilt: 0, cubes: 1, horizon: 1e16, top_price: 0.8, price_unit: 0.0001}
  runs_per_shard: 20000
  split_runs: 1000
