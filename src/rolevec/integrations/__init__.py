"""rolevec inside scikit-learn and spaCy."""
