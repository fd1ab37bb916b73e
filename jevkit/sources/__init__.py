"""Files, diffs, rg matches and tracebacks as fragments."""
