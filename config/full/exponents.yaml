exponents:
  runs: 200
  runs_per_shard: 50
  cubes_per_run: 10
  engine_runs: 40000
  schedule_runs: 1000
