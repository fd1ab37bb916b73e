"""The language table, chunking, definitions and references."""
