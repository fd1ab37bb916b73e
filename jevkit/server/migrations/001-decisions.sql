-- Times are seconds since 1970. An outcome is the main answer's guidance, or the type of the error.
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at REAL NOT NULL,
    caller TEXT NOT NULL,
    tool TEXT NOT NULL,
    outcome TEXT NOT NULL,
    ms REAL NOT NULL,
    request_bytes INTEGER NOT NULL,
    tokens INTEGER NOT NULL,
    cost REAL NOT NULL,
    answer TEXT,
    confidence REAL,
    model TEXT,
    error TEXT,
    client_version TEXT,
    project TEXT,
    repository TEXT,
    session_id TEXT
) STRICT;
CREATE INDEX decisions_by_time ON decisions (at);
CREATE INDEX decisions_by_kind ON decisions (caller, tool, outcome);
CREATE INDEX decisions_by_session ON decisions (session_id) WHERE session_id IS NOT NULL;

-- Written only under full storage.
CREATE TABLE contents (
    id INTEGER PRIMARY KEY REFERENCES decisions ON DELETE CASCADE,
    request TEXT NOT NULL,
    response TEXT NOT NULL
) STRICT;

-- Running totals by period, so that a chart reads a few rows however long the log is.
-- Each length of period is kept for as long as a chart shows it.
CREATE TABLE spans (span INTEGER PRIMARY KEY, kept REAL NOT NULL) STRICT;
INSERT INTO spans VALUES (60, 2 * 3600), (3600, 2 * 86400), (21600, 14 * 86400), (86400, 1e12);

CREATE TABLE usage (
    span INTEGER NOT NULL,
    start INTEGER NOT NULL,
    caller TEXT NOT NULL,
    tool TEXT NOT NULL,
    outcome TEXT NOT NULL,
    calls INTEGER NOT NULL,
    ms REAL NOT NULL,
    tokens INTEGER NOT NULL,
    cost REAL NOT NULL,
    PRIMARY KEY (span, start, caller, tool, outcome)
) STRICT, WITHOUT ROWID;

-- Durations of answered decisions, rounded to two significant digits.
CREATE TABLE latency (
    span INTEGER NOT NULL,
    start INTEGER NOT NULL,
    ms REAL NOT NULL,
    calls INTEGER NOT NULL,
    PRIMARY KEY (span, start, ms)
) STRICT, WITHOUT ROWID;

-- The values that occur in decisions_by_kind, with the latest decision of each.
CREATE TABLE kinds (
    caller TEXT NOT NULL,
    tool TEXT NOT NULL,
    outcome TEXT NOT NULL,
    latest INTEGER NOT NULL,
    PRIMARY KEY (caller, tool, outcome)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER add_to_totals AFTER INSERT ON decisions BEGIN
    INSERT INTO usage
    SELECT span, CAST(new.at AS INTEGER) / span * span, new.caller, new.tool, new.outcome, 1, new.ms, new.tokens, new.cost
    FROM spans WHERE new.at > strftime('%s', 'now') - kept
    ON CONFLICT DO UPDATE SET calls = calls + 1, ms = ms + new.ms, tokens = tokens + new.tokens, cost = cost + new.cost;

    INSERT INTO latency
    SELECT span, CAST(new.at AS INTEGER) / span * span, CAST(printf('%.1e', new.ms) AS REAL), 1
    FROM spans WHERE new.at > strftime('%s', 'now') - kept AND new.confidence IS NOT NULL
    ON CONFLICT DO UPDATE SET calls = calls + 1;

    INSERT INTO kinds VALUES (new.caller, new.tool, new.outcome, new.id) ON CONFLICT DO UPDATE SET latest = new.id;
END;
