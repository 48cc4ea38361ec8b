-- A job's use of a dataset: a table's name, or a digest of a folder. The keys are digests, since
-- PostgreSQL cannot index a long text.
CREATE TABLE lineage_use (
  id VARCHAR PRIMARY KEY,
  dataset VARCHAR NOT NULL,
  job_id VARCHAR NOT NULL,
  namespace VARCHAR NOT NULL,
  job VARCHAR NOT NULL,
  role VARCHAR NOT NULL,
  run VARCHAR NOT NULL,
  iceberg BOOLEAN NOT NULL,
  last_seen BIGINT NOT NULL,
  heard_at BIGINT NOT NULL
);
CREATE INDEX lineage_use_dataset ON lineage_use (dataset);
CREATE INDEX lineage_use_job ON lineage_use (job_id);

-- What a job's events last showed of its readiness for Iceberg.
CREATE TABLE lineage_job (
  job_id VARCHAR PRIMARY KEY,
  ready VARCHAR NOT NULL,
  reason VARCHAR NOT NULL,
  last_seen BIGINT NOT NULL,
  heard_at BIGINT NOT NULL
);

-- Each table's Hive folder, as a dataset, for the jobs that go by path.
CREATE TABLE table_folder (
  name VARCHAR PRIMARY KEY,
  dataset VARCHAR NOT NULL
);
CREATE INDEX table_folder_dataset ON table_folder (dataset);

-- The outbox of notices. A row stays after it is sent, for as long as what it tells holds.
CREATE TABLE notice (
  id VARCHAR PRIMARY KEY,
  name VARCHAR NOT NULL,
  kind VARCHAR NOT NULL,
  owner VARCHAR NOT NULL,
  message VARCHAR NOT NULL,
  created_at BIGINT NOT NULL,
  due_at BIGINT,
  sent_at BIGINT,
  sent_to VARCHAR DEFAULT '' NOT NULL,
  error VARCHAR,
  UNIQUE (name, kind)
);
CREATE INDEX notice_due ON notice (due_at);
CREATE INDEX notice_owner ON notice (owner, due_at);

-- Since when a converted table has had no alarm.
CREATE TABLE calm (
  name VARCHAR PRIMARY KEY,
  since BIGINT NOT NULL
);
