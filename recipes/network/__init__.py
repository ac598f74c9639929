"""The network that parses and embeds in one pass."""
