-- Folders were written, and nobody ran MSCK REPAIR. An empty Iceberg table would hide them for good.
-- outcome: refused
-- finding: UNREGISTERED_PARTITIONS
INSERT OVERWRITE DIRECTORY '${dir}/t/dt=2024-01-01' USING parquet SELECT 1 AS id;
CREATE EXTERNAL TABLE ${t} (id INT) PARTITIONED BY (dt STRING) STORED AS PARQUET LOCATION '${dir}/t';
