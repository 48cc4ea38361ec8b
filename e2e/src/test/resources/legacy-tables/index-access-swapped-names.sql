-- Read by index, one file's names point to the other column. No name mapping can say that.
-- finding: COLUMN_MAPPING
SET spark.sql.hive.convertMetastoreParquet = false;
INSERT OVERWRITE DIRECTORY '${dir}/t/p=1' USING parquet SELECT 1 AS a, 2 AS b;
INSERT OVERWRITE DIRECTORY '${dir}/t/p=2' USING parquet SELECT 3 AS b, 4 AS a;
CREATE EXTERNAL TABLE ${t} (a INT, b INT) PARTITIONED BY (p INT) STORED AS PARQUET LOCATION '${dir}/t' TBLPROPERTIES ('parquet.column.index.access' = 'true');
MSCK REPAIR TABLE ${t};
TRUTH SELECT * FROM VALUES (1, 2, 1), (3, 4, 2) AS v(a, b, p);
