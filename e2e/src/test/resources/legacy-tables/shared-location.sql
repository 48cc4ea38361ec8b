-- dt=latest points at another partition's folder, so its rows count twice.
-- finding: SHARED_LOCATION
CREATE EXTERNAL TABLE ${t} (id INT) PARTITIONED BY (dt STRING) STORED AS PARQUET LOCATION '${dir}/t';
INSERT INTO ${t} VALUES (1, '2024-01-01');
ALTER TABLE ${t} ADD PARTITION (dt = 'latest') LOCATION '${dir}/t/dt=2024-01-01';
TRUTH SELECT * FROM VALUES (1, '2024-01-01'), (1, 'latest') AS v(id, dt);
