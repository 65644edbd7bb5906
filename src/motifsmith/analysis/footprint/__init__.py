"""Find what evolves slowly in alignments of related species."""
