-- Before Spark 2.1 a data source table's partitions were never registered: Spark finds them by their folders.
-- outcome: no rewrite
CREATE TABLE ${t} (id INT, k STRING) USING parquet PARTITIONED BY (k) LOCATION '${dir}/t';
INSERT INTO ${t} VALUES (1, 'a/b'), (2, NULL);
INSERT OVERWRITE DIRECTORY '${dir}/t/k=c' USING parquet SELECT 3 AS id;
HIVE ALTER TABLE ${t} SET TBLPROPERTIES ('spark.sql.partitionProvider' = 'filesystem');
