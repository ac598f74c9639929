"""Why two texts scored as they did: terms, differences, and their views."""
