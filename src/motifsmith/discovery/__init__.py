"""The discovery pipeline and its stages."""
