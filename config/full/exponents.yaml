exponents:
  runs: 200
  runs_per_shard: 50
  cube_pairs: 5
  engine_runs: 40000
  schedule_runs: 1000
