"""A simulated InfiniBand fabric for the tests, the benchmarks and the demo."""
