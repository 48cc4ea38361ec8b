-- A struct gained and lost fields, also inside a list, and one file has none of today's.
INSERT OVERWRITE DIRECTORY '${dir}/t/p=1' USING parquet SELECT named_struct('gone', 1, 'B', 2) AS s, array(named_struct('x', 1, 'old', 'o')) AS l;
INSERT OVERWRITE DIRECTORY '${dir}/t/p=2' USING parquet SELECT named_struct('gone', 1) AS s, array(named_struct('y', 'q', 'x', 2)) AS l;
CREATE EXTERNAL TABLE ${t} (s STRUCT<a: STRING, b: INT>, l ARRAY<STRUCT<x: INT, y: STRING>>) PARTITIONED BY (p INT) STORED AS PARQUET LOCATION '${dir}/t';
MSCK REPAIR TABLE ${t};
-- Pruned to fields that a file lacks, the source reads a whole list as null, which SELECT * does not.
SET spark.sql.optimizer.nestedSchemaPruning.enabled=false;
CHECK SELECT p FROM ${t} WHERE s IS NULL;
CHECK SELECT l.y, s.a FROM ${t};
CHECK SELECT p FROM ${t} WHERE s.b = 2;
