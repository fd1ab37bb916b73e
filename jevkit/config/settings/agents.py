"""Settings of the MCP tools and of evidence packs."""

from jevkit.config.store import Setting

CALL_SECONDS = Setting(
    "mcp.call_seconds", 45.0, "After this long a tool answers that it is not ready, and its work goes on."
)
PACK_HOURS = Setting("packs.keep_hours", 24.0, "An evidence pack expires after this long.")
