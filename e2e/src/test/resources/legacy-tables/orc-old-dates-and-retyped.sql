-- ORC's library converts old dates and retyped columns on reading.
-- finding: LEGACY_CALENDAR
SET spark.sql.hive.convertMetastoreOrc = false;
INSERT OVERWRITE DIRECTORY '${dir}/t/p=1' USING orc SELECT DATE '0001-01-01' AS d, 1D AS x, CAST(1 AS DECIMAL(9,4)) AS n;
INSERT OVERWRITE DIRECTORY '${dir}/t/p=2' USING orc SELECT DATE '2024-01-01' AS d, 0.5F AS x, CAST(12.34 AS DECIMAL(5,2)) AS n;
CREATE EXTERNAL TABLE ${t} (d DATE, x DOUBLE, n DECIMAL(9,4)) PARTITIONED BY (p INT) STORED AS ORC LOCATION '${dir}/t';
MSCK REPAIR TABLE ${t};
CHECK SELECT p FROM ${t} WHERE d = DATE '0001-01-01';
