"""Benchmarks beside the stock tools; docs/benchmarks.rst gives the method."""
