-- Hive's Avro writer: millisecond timestamps, decimals as bytes, nullable everything.
-- outcome: no rewrite
CREATE EXTERNAL TABLE ${t} (a TINYINT, d DATE, at TIMESTAMP, n DECIMAL(9,3), b BINARY, f FLOAT, v VARCHAR(4), s STRUCT<x: INT>, m MAP<STRING, ARRAY<INT>>) STORED AS AVRO LOCATION '${dir}/t';
INSERT INTO ${t} VALUES (1, DATE '2024-02-29', TIMESTAMP '2024-01-01 10:00:00.123', -1.25, X'00FF', 1.5, 'ab', named_struct('x', 1), map('k', array(1))),
  (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
CHECK SELECT a FROM ${t} WHERE at > TIMESTAMP '2024-01-01 10:00:00';
