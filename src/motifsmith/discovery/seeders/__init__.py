"""Seeders propose starting motifs."""
