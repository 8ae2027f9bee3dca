privacy:
  markets: [linear-demand, purchase] # names, or files such as examples/logit_market.py
  policies: [central, local] # names or files; quadrisection always runs beside them
  horizons: [500, 2500, 12500, 62500]
  epsilons: [0.01, 0.1, 1, 10]
  runs: 20
  runs_per_shard: 20
