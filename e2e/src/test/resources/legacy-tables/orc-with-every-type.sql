-- ORC with all the statistics that it keeps. Engines answer min and max from the manifests.
-- outcome: no rewrite
-- finding: NULL_STRUCTS
CREATE EXTERNAL TABLE ${t} (a TINYINT, ok BOOLEAN, f FLOAT, x DOUBLE, n DECIMAL(9,3), big DECIMAL(30,4), d DATE, at TIMESTAMP, c CHAR(2), s STRUCT<x: INT, y: STRING>, l ARRAY<STRING>, b BINARY)
  STORED AS ORC LOCATION '${dir}/t';
INSERT INTO ${t} SELECT /*+ COALESCE(1) */ * FROM VALUES
  (1, true, 0.1F, CAST('NaN' AS DOUBLE), 1.2, 5, DATE '1969-12-31', TIMESTAMP '2024-01-01 10:00:00.000123', 'DE', named_struct('x', 1, 'y', 'a rather long text that is cut'), array('a'), X'01'),
  (-5, true, -0.0F, 1D, -3, NULL, DATE '2024-01-01', TIMESTAMP '2024-01-01 10:00:00.000456', 'FR', NULL, NULL, NULL);
CHECK SELECT min(at), max(at), min(n), max(x), count(big) FROM ${t};
CHECK SELECT a FROM ${t} WHERE x > 100;
CHECK SELECT a FROM ${t} WHERE s.x = 1;
CHECK SELECT a FROM ${t} WHERE s IS NULL OR s.x IS NULL;
