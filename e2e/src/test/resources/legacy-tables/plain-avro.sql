-- An ordinary Avro table.
-- outcome: no rewrite
CREATE EXTERNAL TABLE ${t} (id BIGINT, name STRING, tags ARRAY<STRING>) PARTITIONED BY (dt STRING) STORED AS AVRO LOCATION '${dir}/t';
INSERT INTO ${t} VALUES (1, 'a', array('x', 'y'), '2024-01-01'), (2, NULL, NULL, '2024-01-02');
