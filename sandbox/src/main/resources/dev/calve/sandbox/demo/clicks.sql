CREATE DATABASE web;

INSERT OVERWRITE DIRECTORY '${dir}/clicks/dt=2026-03-01' USING parquet
  SELECT timestamp_seconds(1772323200 + id) AS ts, abs(hash(id)) AS user_id FROM range(0, 100, 1, 1);
INSERT OVERWRITE DIRECTORY '${dir}/clicks/dt=2026-03-02' USING parquet
  SELECT timestamp_seconds(1772409600 + id) AS ts, abs(hash(id)) AS user_id FROM range(0, 100, 1, 1);

CREATE EXTERNAL TABLE web.clicks (ts TIMESTAMP, user_id INT) PARTITIONED BY (dt STRING)
  STORED AS PARQUET LOCATION '${dir}/clicks';
ALTER TABLE web.clicks ADD PARTITION (dt = '2026-03-01') PARTITION (dt = '2026-03-02');
