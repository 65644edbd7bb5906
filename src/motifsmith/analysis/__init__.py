"""What people do with motifs and sequences besides discovery."""
