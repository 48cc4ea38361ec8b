-- month=01 and month=1 are one value.
-- outcome: no rewrite
INSERT OVERWRITE DIRECTORY '${dir}/a' USING parquet SELECT 1 AS id;
INSERT OVERWRITE DIRECTORY '${dir}/b' USING parquet SELECT 2 AS id;
CREATE EXTERNAL TABLE ${t} (id INT) PARTITIONED BY (month STRING) STORED AS PARQUET LOCATION '${dir}/t';
ALTER TABLE ${t} ADD PARTITION (month = '01') LOCATION '${dir}/a' PARTITION (month = '1') LOCATION '${dir}/b' ;
HIVE ALTER TABLE ${t} PARTITION COLUMN (month INT);
TRUTH SELECT * FROM VALUES (1, 1), (2, 1) AS v(id, month);
CHECK SELECT id FROM ${t} WHERE month = 1;
