"""Indexes, deduplication, and the one rule for "the same" that they share."""
