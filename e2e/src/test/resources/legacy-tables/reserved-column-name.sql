-- A change feed with columns called _deleted and _file, which are also names of Iceberg's metadata columns.
-- finding: RESERVED_COLUMN
-- outcome: refusal allowed
CREATE EXTERNAL TABLE ${t} (id INT, `_deleted` BOOLEAN, `_file` STRING) STORED AS PARQUET LOCATION '${dir}/t';
INSERT INTO ${t} VALUES (1, false, 'monday.csv'), (2, true, 'tuesday.csv');
CHECK SELECT id FROM ${t} WHERE NOT `_deleted`;
