-- Where each run's receipts are. It lacks the newest few: see `src/run_index.rs`.
CREATE TABLE run_index (
    run_id TEXT NOT NULL,
    seq INTEGER NOT NULL,
    id INTEGER NOT NULL,
    PRIMARY KEY (run_id, seq, id)
) WITHOUT ROWID;
INSERT INTO run_index SELECT run_id, seq, id FROM receipts;
