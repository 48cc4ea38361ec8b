-- A struct gained and lost fields, also inside a list, and one file has none of today's.
INSERT OVERWRITE DIRECTORY '${dir}/t/p=1' USING parquet SELECT named_struct('gone', 1, 'B', 2) AS s, array(named_struct('x', 1, 'old', 'o')) AS l;
INSERT OVERWRITE DIRECTORY '${dir}/t/p=2' USING parquet SELECT named_struct('gone', 1) AS s, array(named_struct('y', 'q', 'x', 2)) AS l;
CREATE EXTERNAL TABLE ${t} (s STRUCT<a: STRING, b: INT>, l ARRAY<STRUCT<x: INT, y: STRING>>) PARTITIONED BY (p INT) STORED AS PARQUET LOCATION '${dir}/t';
MSCK REPAIR TABLE ${t};
TRUTH SELECT * FROM VALUES (named_struct('a', CAST(NULL AS STRING), 'b', 2), array(named_struct('x', 1, 'y', CAST(NULL AS STRING))), 1),
  (named_struct('a', CAST(NULL AS STRING), 'b', CAST(NULL AS INT)), array(named_struct('x', 2, 'y', 'q')), 2) AS v(s, l, p);
CHECK SELECT l.y, s.a FROM ${t};
CHECK SELECT p FROM ${t} WHERE s.b = 2;
