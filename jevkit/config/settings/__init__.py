"""The settings of the core; each module here holds those of one feature. docs/settings.md is generated from them."""

from jevkit.config.store import Setting

MIB = 2**20

FILE_BYTES = Setting("limits.file_bytes", 4 * MIB, "A larger file is skipped, with a reason.")
FILES = Setting("limits.files", 500_000, "A root with more files is refused.")
LINE_BYTES = Setting("limits.line_bytes", 16 * MIB, "The longest record line, claim request or HTTP body.")
NESTING = Setting("limits.nesting", 64, "The deepest nesting in JSON input.")
QUERY_CHARS = Setting("limits.query_chars", 20_000, "The longest query.")
BUDGET_BYTES = Setting("limits.budget_bytes", 8000, "The size of an answer in text (`--budget-bytes`).")

EXTENSIONS: Setting[dict[str, str]] = Setting(
    "languages.extensions", {}, 'Maps an extension to a language, as in `{ inc = "php" }`.'
)
INDEX_DAYS = Setting("index.keep_days", 30, "The index of a root that is unused for this long is removed.")
RESIDENT_SECONDS = Setting(
    "resident.idle_seconds", 600.0, "The resident process ends after this long without a command; 0 turns it off."
)
