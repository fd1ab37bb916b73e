"""Roots, walking, ignore rules, reading text and secrets."""
