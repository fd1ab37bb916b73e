"""Decision questions and guidance."""
