"""The one rule for "the same"."""
