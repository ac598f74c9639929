"""Scripts that rebuild every file in ``src/rolevec/data``."""
