"""What changed between two texts, in plain words."""
