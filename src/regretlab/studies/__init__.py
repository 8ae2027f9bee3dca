"""One folder per study: its plan, its shards, its summary and its claims."""
