"""Backgrounds, shuffles and tests, in log space."""
