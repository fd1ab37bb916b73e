"""The settings of jev-check."""

from jevkit.config.store import Setting

THRESHOLD = Setting("check.threshold", 0.8, "The probability from which Jev's answer settles a claim (`--threshold`).")
