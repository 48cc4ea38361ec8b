-- INT96 has no statistics, so only reading the column shows which file holds a Julian date.
-- finding: LEGACY_CALENDAR
SET spark.sql.parquet.int96RebaseModeInWrite = LEGACY;
CREATE EXTERNAL TABLE ${t} (id INT, s STRUCT<at: ARRAY<TIMESTAMP>>) PARTITIONED BY (p INT) STORED AS PARQUET LOCATION '${dir}/t';
INSERT INTO ${t} SELECT id, named_struct('at', array(IF(id = 4, TIMESTAMP '0001-01-01 00:00:00', TIMESTAMP '2024-01-01 00:00:00'))), id FROM range(6);
