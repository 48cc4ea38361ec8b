-- The column was narrowed in the catalog, and one value no longer fits.
-- outcome: refused
-- finding: UNREADABLE_VALUE
INSERT OVERWRITE DIRECTORY '${dir}/t' USING parquet SELECT 300 AS n;
CREATE EXTERNAL TABLE ${t} (n TINYINT) STORED AS PARQUET LOCATION '${dir}/t';
TRUTH SELECT 1;
