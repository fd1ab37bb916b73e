"""Terms, the stored index and its refresh."""
