-- No partitions and no files yet.
-- outcome: no rewrite
CREATE EXTERNAL TABLE ${t} (id BIGINT) PARTITIONED BY (dt STRING) STORED AS PARQUET LOCATION '${dir}/t';
