"""Local ranking: signals, weights and embeddings."""
