"""Shortlists, excerpts and evidence packs."""
