"""Numba kernels: arrays in, arrays out. Scores are in nats."""
