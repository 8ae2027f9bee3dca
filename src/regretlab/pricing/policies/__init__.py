"""One pricing policy a file, each with a `POLICY`."""
