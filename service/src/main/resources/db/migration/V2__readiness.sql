-- What totals, waves and filters need of a table, and its last assessment as JSON.
ALTER TABLE table_state ADD COLUMN db VARCHAR DEFAULT '' NOT NULL;
ALTER TABLE table_state ADD COLUMN readiness VARCHAR DEFAULT 'NOT_ASSESSED' NOT NULL;
ALTER TABLE table_state ADD COLUMN wave VARCHAR;
ALTER TABLE table_state ADD COLUMN bytes_to_rewrite BIGINT DEFAULT 0 NOT NULL;
ALTER TABLE table_state ADD COLUMN estimated_seconds BIGINT DEFAULT 0 NOT NULL;
ALTER TABLE table_state ADD COLUMN attention BOOLEAN DEFAULT FALSE NOT NULL;
ALTER TABLE table_state ADD COLUMN assessment VARCHAR;

-- A first answer. The sweep that follows every start gives the exact one, and the waves.
UPDATE table_state SET
  owner = COALESCE(owner, ''),
  db = SUBSTRING(name, 1, POSITION('.' IN name) - 1),
  attention = phase IN ('BLOCKED', 'FAILED') OR status LIKE '%"severity":"blocker"%',
  readiness = CASE
    WHEN status LIKE '%"format":"iceberg"%' THEN 'ICEBERG'
    WHEN status LIKE '%"strategy":"rewrite"%' THEN 'REWRITE'
    WHEN phase = 'BLOCKED' THEN 'BLOCKED'
    WHEN status LIKE '%"strategy":"reference"%' THEN 'READY'
    ELSE 'NOT_ASSESSED' END;

CREATE INDEX table_state_db ON table_state (db, name, dropped);
CREATE INDEX table_state_readiness ON table_state (readiness, name, dropped);
CREATE INDEX table_state_wave ON table_state (wave, name, dropped);
CREATE INDEX table_state_attention ON table_state (attention, name, dropped);
-- Holds all that the totals read.
CREATE INDEX table_state_totals ON table_state (
  db, owner, phase, readiness, wave, attention, dropped, bytes, bytes_to_rewrite, estimated_seconds);
CREATE INDEX cutover_name ON cutover (name, happened_at);

-- Copies from table_state, so that the totals by finding need no join. A view is not counted.
ALTER TABLE table_finding ADD COLUMN counted BOOLEAN DEFAULT TRUE NOT NULL;
ALTER TABLE table_finding ADD COLUMN bytes BIGINT DEFAULT 0 NOT NULL;
UPDATE table_finding SET bytes = COALESCE(
  (SELECT bytes FROM table_state WHERE table_state.name = table_finding.name), 0);
CREATE INDEX table_finding_totals ON table_finding (counted, code, severity, bytes);

-- When a table was last read from the catalog, and when it is to be assessed.
CREATE TABLE freshness (
  name VARCHAR PRIMARY KEY,
  seen_at BIGINT NOT NULL,
  definition VARCHAR NOT NULL,
  assessed_at BIGINT NOT NULL,
  assess_at BIGINT NOT NULL
);
CREATE INDEX freshness_due ON freshness (assess_at);

-- A job's part of its request's plan.
ALTER TABLE job ADD COLUMN bytes BIGINT DEFAULT 0 NOT NULL;
ALTER TABLE job ADD COLUMN bytes_to_rewrite BIGINT DEFAULT 0 NOT NULL;
ALTER TABLE job ADD COLUMN estimated_seconds BIGINT DEFAULT 0 NOT NULL;
CREATE INDEX job_outcome ON job (request_id, state, id);

ALTER TABLE job ADD COLUMN dry_run BOOLEAN DEFAULT FALSE NOT NULL;
UPDATE job SET dry_run = TRUE
  WHERE request_id IN (SELECT id FROM request WHERE body LIKE '%"dryRun":true%');

ALTER TABLE audit ADD COLUMN request_id VARCHAR;
UPDATE audit SET request_id = SUBSTRING(detail, 9, 36)
  WHERE detail LIKE 'Request %' AND action <> 'pause';
