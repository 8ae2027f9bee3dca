frontier:
  epsilons: [0.03, 0.1, 0.3, 1, 3, 10, 30]
  held_out_epsilons: [1, 3, 10]
  covered:
    - { market: purchase, dimension: 1 }
    - { market: purchase, dimension: 3 }
    - { market: linear-demand, prices: [0.5, 7.5] }
  runs: 1000
  rival_runs: 200
  target_runs: 2000
  coverage_runs: 5000
  audit_draws: 5e5
