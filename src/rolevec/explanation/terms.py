from rolevec.composition.terms import Factor, JointTerm, Term

__all__ = ["Factor", "JointTerm", "Term"]
