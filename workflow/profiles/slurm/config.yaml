# snakemake --profile workflow/profiles/slurm --config scale=full
# docs/cluster.md has the measurements behind these limits, and how to name an account or a partition.
executor: slurm
jobs: 100
cores: 4  # the most that one submission asks for
retries: 2
latency-wait: 60
rerun-incomplete: true
keep-going: true

# A submission costs several seconds, so shards go four at a time, and a study's tables go with its notebook.
group-components:
  shards: 4

# Minutes and megabytes for one job; a retry gets more. The default serves each study's tables and notebook.
default-resources:
  mem_mb: 2000 * attempt
  runtime: 20 * attempt
set-resources:
  simulate:
    mem_mb: 1000 * attempt
    runtime: 60 * attempt
