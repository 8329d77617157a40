-- A run's place here seldom changes, which spares most verdicts a page.
DROP INDEX runs_by_recency;
CREATE INDEX runs_by_recency ON runs ((last_receipt / 1024));
