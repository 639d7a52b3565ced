"""Measure `run --experiment` on real failing tests, and fit the weights of its signals."""
