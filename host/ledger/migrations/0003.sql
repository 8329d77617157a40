-- Where each run's receipts are, up to the id that the number `indexed` holds.
CREATE TABLE run_index (
    run_id TEXT NOT NULL,
    seq INTEGER NOT NULL,
    id INTEGER NOT NULL,
    PRIMARY KEY (run_id, seq, id)
) WITHOUT ROWID;
INSERT INTO run_index SELECT run_id, seq, id FROM receipts;
INSERT INTO numbers SELECT 'indexed', coalesce(max(id), 0) FROM receipts;

-- It takes the place of a unique index, which SQLite can drop only with its table.
ALTER TABLE receipts RENAME TO old_receipts;
CREATE TABLE receipts (
    id INTEGER PRIMARY KEY,
    run_id TEXT NOT NULL,
    seq INTEGER NOT NULL,
    body TEXT NOT NULL,
    signature TEXT NOT NULL,
    audit TEXT NOT NULL
);
INSERT INTO receipts SELECT * FROM old_receipts;
DROP TABLE old_receipts;
