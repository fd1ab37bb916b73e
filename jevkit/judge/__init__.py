"""Jev: providers, the HTTP client, packing, scoring, the score cache and recordings."""
