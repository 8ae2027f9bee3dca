"""One market a file, each with `Settings` and `build(settings, horizon, rng)`."""
