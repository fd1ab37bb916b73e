"""Issue search and flags."""
