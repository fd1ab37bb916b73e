"""Settings, credentials and consent."""
