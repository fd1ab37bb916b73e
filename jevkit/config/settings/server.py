"""The settings of decisions and of the team server."""

from jevkit.config.store import Setting

FOLLOW_FROM = Setting("decide.follow_from", 0.8, "A choice or score with this much confidence has guidance `follow`.")
CONSIDER_FROM = Setting("decide.consider_from", 0.5, "From this confidence the guidance is `consider`.")
YES_FROM = Setting("decide.yes_from", 0.8, "A noul with this probability or more is `yes`.")
NO_UP_TO = Setting("decide.no_up_to", 0.2, "A noul with this probability or less is `no`.")
DECISION_SECONDS = Setting("decide.timeout_seconds", 5.0, "How long a decision may take, retries included.")
REQUEST_BYTES = Setting("decide.request_bytes", 2**19, "The largest arguments of one decision, as JSON.")

PUBLIC_URL = Setting("server.public_url", "", "The MCP address that clients are given, if not the one being browsed.")
ALLOWED_HOSTS = Setting("server.allowed_hosts", "", "More host names that the server answers to, between commas.")
SERVER_CONNECTIONS = Setting("server.connections", 64, "The most decisions that a server has in flight at once.")

LOG_PATH = Setting("log.path", "", "The decision log's file, if not `decisions.db` in the data folder.")
STORE_CONTENT = Setting("log.store_content", False, "Also log what was asked and answered, with secrets masked.")
KEEP_DAYS = Setting("log.keep_days", 90, "Older decisions are deleted; 0 keeps them for ever.")
CONTENT_DAYS = Setting("log.content_days", 7, "Older decisions lose their stored content; 0 keeps it for ever.")
