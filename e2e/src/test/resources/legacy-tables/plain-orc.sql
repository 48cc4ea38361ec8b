-- An ordinary ORC table. Its TIMESTAMP column has no time zone in the file.
-- outcome: no rewrite
CREATE EXTERNAL TABLE ${t} (id BIGINT, name STRING, at TIMESTAMP) PARTITIONED BY (dt STRING) STORED AS ORC LOCATION '${dir}/t';
INSERT INTO ${t} VALUES (1, 'a', TIMESTAMP '2024-01-01 10:00:00.123456', '2024-01-01'), (2, NULL, NULL, '2024-01-02');
CHECK SELECT id FROM ${t} WHERE at > TIMESTAMP '2024-01-01 09:00:00';
