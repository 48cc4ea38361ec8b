-- A data source table whose options choose its files: subfolders count, and other names do not.
-- outcome: no rewrite
INSERT OVERWRITE DIRECTORY '${dir}/t/2024/01' USING parquet SELECT 1 AS id;
INSERT OVERWRITE DIRECTORY '${dir}/t/2024/02' USING parquet SELECT 2 AS id;
SHELL cp t/2024/01/part-*.parquet t/2024/01/copy.bak;
CREATE TABLE ${t} (id INT) USING parquet OPTIONS (recursiveFileLookup 'true', pathGlobFilter '*.parquet') LOCATION '${dir}/t';
