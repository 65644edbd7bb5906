"""The few central types. Nothing here imports Numba."""
