"""The versions of the rules by which text becomes vectors, links and signatures.

They are no part of a fingerprint, which names only a model's files and settings. Raise each at
most once between two releases. A retuning raises neither: it is a setting, which folders save.
"""

# Raise it when a correction moves a vector of an unchanged model, and say in docs/architecture.md
# which texts it concerns. Indexes then encode their texts again, and saved pipelines warn.
VECTORS = 2

# Raise it when a correction changes a link or a signature. Indexes then work them out again.
DERIVED = 2
