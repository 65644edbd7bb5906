"""Fit energy matrices to sequences with a measured signal."""
