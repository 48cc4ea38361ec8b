-- An ordinary external Parquet table with daily partitions.
-- outcome: no rewrite
CREATE EXTERNAL TABLE ${t} (id BIGINT, name STRING COMMENT 'display name', amount DECIMAL(12,2), at TIMESTAMP)
  PARTITIONED BY (dt STRING) STORED AS PARQUET LOCATION '${dir}/t';
INSERT INTO ${t} VALUES (1, 'a', 1.50, TIMESTAMP '2024-01-01 10:00:00.123456', '2024-01-01'),
  (2, NULL, NULL, NULL, '2024-01-01'), (3, 'é€', -7.25, TIMESTAMP '2024-01-02 23:59:59', '2024-01-02');
CHECK SELECT id FROM ${t} WHERE dt = '2024-01-02';
CHECK SELECT id FROM ${t} WHERE amount < 0;
