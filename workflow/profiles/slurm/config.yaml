# snakemake --profile workflow/profiles/slurm --config scale=full
# docs/cluster.md has the measurements behind these limits, and how to name an account or a partition.
executor: slurm
jobs: 100
retries: 2
latency-wait: 60
rerun-incomplete: true
keep-going: true

# Simulations are not grouped: a group's jobs would wait for one another's memory, and fail together.
# Minutes and megabytes for one job; a retry gets more. The default serves each study's tables and notebook.
default-resources:
  mem_mb: 4000 * attempt
  runtime: 20 * attempt
set-resources:
  simulate:
    mem_mb: 2000 * attempt
    runtime: 30 * attempt
