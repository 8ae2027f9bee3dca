frontier:
  horizon: 4000
  halvings: 2
  epsilons: [1]
  held_out: [{ market: purchase, dimension: 1 }, { market: curved }]
  held_out_epsilons: [1]
  runs: 6
  rival_runs: 4
  target_runs: 6
  coverage_runs: 20
  audit_draws: 2000
