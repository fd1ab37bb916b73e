"""The settings of jev-github."""

from jevkit.config.store import Setting

API_URL = Setting("github.api_url", "https://api.github.com", "Where GitHub's REST API is.")
WAIT_SECONDS = Setting("github.wait_seconds", 65, "How long one run may wait for GitHub's rate limits (`--max-wait`).")
