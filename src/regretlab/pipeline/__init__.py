"""What the workflow's rules call: config, shards, tables, notebooks and the report."""
