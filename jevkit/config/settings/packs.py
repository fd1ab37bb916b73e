"""Settings of evidence packs."""

from jevkit.config.store import Setting

PACK_HOURS = Setting("packs.keep_hours", 24.0, "An evidence pack expires after this long.")
