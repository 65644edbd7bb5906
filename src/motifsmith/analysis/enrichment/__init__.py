"""Tests of whether known motifs stand out in a set of sequences. Each looks at the best site in each sequence."""
