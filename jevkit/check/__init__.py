"""Evidence, proofs and verdicts."""
