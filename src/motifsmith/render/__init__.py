"""Logos, plots and reports."""
