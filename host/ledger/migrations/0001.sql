-- For PostgreSQL, `src/postgres/mod.rs` translates the types.

-- Raised by every change to what decides a verdict. A commit checks that it has not moved.
CREATE TABLE generation (value INTEGER NOT NULL);
INSERT INTO generation VALUES (0);

-- Ids run from 1 with no gap, in the order of commits. `body` is the text that was signed, and
-- `audit` its audit row as JSON.
CREATE TABLE receipts (
    id INTEGER PRIMARY KEY,
    run_id TEXT NOT NULL,
    seq INTEGER NOT NULL,
    body TEXT NOT NULL,
    signature TEXT NOT NULL,
    audit TEXT NOT NULL,
    UNIQUE (run_id, seq)
);

CREATE TABLE runs (
    run_id TEXT PRIMARY KEY,
    agent_id TEXT NOT NULL,
    session_id TEXT,
    signer_key_id TEXT NOT NULL,
    receipt_count INTEGER NOT NULL,
    head_hash TEXT NOT NULL,
    first_timestamp TEXT NOT NULL,
    last_timestamp TEXT NOT NULL,
    terminal_verdict TEXT NOT NULL,
    last_receipt INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX runs_by_recency ON runs (last_receipt);
CREATE INDEX runs_by_session ON runs (session_id) WHERE session_id IS NOT NULL;

-- One narrow row for each receipt, under the same id, so that a search reads little.
CREATE TABLE audit_index (
    id INTEGER PRIMARY KEY,
    timestamp TEXT NOT NULL,
    agent_id TEXT NOT NULL,
    tool_name TEXT NOT NULL,
    decision TEXT NOT NULL,
    review_id TEXT,
    search TEXT NOT NULL
);

-- Sums over audit rows. An empty agent or day stands for all of them.
CREATE TABLE tallies (
    facet TEXT NOT NULL,
    agent_id TEXT NOT NULL,
    day TEXT NOT NULL,
    name TEXT NOT NULL,
    counts TEXT NOT NULL,
    PRIMARY KEY (facet, agent_id, day, name)
) WITHOUT ROWID;

-- `open_key` is the action's key for as long as a repeat of the action must find the review.
CREATE TABLE reviews (
    id TEXT PRIMARY KEY,
    position INTEGER NOT NULL UNIQUE,
    agent_id TEXT NOT NULL,
    status TEXT NOT NULL,
    open_key TEXT UNIQUE,
    document TEXT NOT NULL
);
CREATE INDEX reviews_by_status ON reviews (status, position);

-- Events whose first attempt failed. The rest of the outbox is the receipts past a webhook's cursor.
CREATE TABLE deliveries (
    id TEXT PRIMARY KEY,
    webhook_id TEXT NOT NULL,
    attempts INTEGER NOT NULL,
    next_attempt_at TEXT,
    document TEXT NOT NULL
);
CREATE INDEX deliveries_by_turn ON deliveries (webhook_id, next_attempt_at);

-- Cursors, and the counters that plugins report.
CREATE TABLE numbers (name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE signer_keys (id TEXT PRIMARY KEY, public_key TEXT NOT NULL);

-- What each `policy_hash` and `threat_feed_hash` stands for.
CREATE TABLE documents (digest TEXT PRIMARY KEY, text TEXT NOT NULL);

CREATE TABLE session_states (
    agent_id TEXT NOT NULL,
    session_id TEXT NOT NULL,
    plugin TEXT NOT NULL,
    state BLOB NOT NULL,
    PRIMARY KEY (agent_id, session_id, plugin)
) WITHOUT ROWID;

-- Profiles, workspaces, API keys, overrides, webhooks and settings, each a JSON document.
CREATE TABLE rules (
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    document TEXT NOT NULL,
    PRIMARY KEY (kind, id)
) WITHOUT ROWID;
