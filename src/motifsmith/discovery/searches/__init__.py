"""Searches evolve a population of motifs."""
