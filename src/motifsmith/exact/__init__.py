"""Exact (l, d) search."""
