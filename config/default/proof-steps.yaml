proof-steps:
  instances: [linear, arms, logistic, rank-one, rank-one-iid, queue]
  horizon: 2000
  runs: 200  # from 149 runs on, no failure in any is evidence of 95% coverage
  delta: 0.05
  floors: [1, 2, 5, 10, 20]  # Corollary 3's λ₀
  dimensions: [1, 2, 4, 8, 16]
