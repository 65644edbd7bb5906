"""Refiners move each motif to a nearby optimum."""
