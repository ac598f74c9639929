"""From the tree of any parser to one Parse."""
