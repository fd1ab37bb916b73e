"""The HTTP app, decision log, metrics and dashboard."""
