"""Resolving references: callers, impact and paths."""
