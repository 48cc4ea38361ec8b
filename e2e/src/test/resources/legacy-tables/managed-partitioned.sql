-- A managed table: the metastore deletes its files on drop and moves them on rename.
-- outcome: no rewrite
CREATE TABLE ${t} (id BIGINT, name STRING) PARTITIONED BY (year INT, month INT) STORED AS PARQUET;
INSERT INTO ${t} VALUES (1, 'a', 2023, 12), (2, 'b', 2024, 1);
CHECK SELECT id FROM ${t} WHERE year = 2024 AND month = 1;
