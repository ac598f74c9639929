"""From a derivation of Combinatory Categorial Grammar to the two views of a Parse."""
