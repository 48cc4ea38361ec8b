-- Hive on Tez reads the inner folder twice, and Spark once.
-- outcome: refused
-- finding: OVERLAPPING_LOCATIONS
CREATE EXTERNAL TABLE ${t} (id INT) PARTITIONED BY (dt STRING) STORED AS PARQUET LOCATION '${dir}/t';
INSERT INTO ${t} VALUES (1, 'a');
INSERT OVERWRITE DIRECTORY '${dir}/t/dt=a/b' USING parquet SELECT 2 AS id;
ALTER TABLE ${t} ADD PARTITION (dt = 'b') LOCATION '${dir}/t/dt=a/b';
