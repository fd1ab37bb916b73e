"""One thin module an executable, and the runner they share."""
