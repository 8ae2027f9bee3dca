frontier:
  horizon: 62500
  halvings: 8 # of the horizon, in search of the break-even
  epsilons: [0.1, 0.3, 1, 3, 10]
  held_out:
    - { market: linear-demand, prices: [0, 3] }
    - { market: linear-demand, prices: [0.5, 7.5] }
    - { market: purchase, dimension: 1 }
    - { market: purchase, dimension: 2 }
    - { market: purchase, dimension: 3 }
    - { market: curved }
  held_out_epsilons: [1, 10]
  covered: [{ market: purchase, dimension: 1 }] # where private-doo's coverage is measured, besides linear-demand
  runs: 24
  rival_runs: 10 # of the paper's policies and of placebos
  target_runs: 100
  coverage_runs: 400
  audit_epsilon: 1
  audit_draws: 5e4 # for each input
