"""Proofs with no model.

Only the evidence can decide an assertion. The rest of the tree is consulted for one purpose: to withhold a proof that
the evidence would make misleading.
"""
