-- int64_timestamps_plain.parquet: milliseconds and microseconds, with and without UTC adjustment.
SET spark.sql.parquet.inferTimestampNTZ.enabled = false;
SHELL mkdir t && cp ${shared}/public-files/int64_timestamps_plain.parquet t/;
CREATE EXTERNAL TABLE ${t} (new_logical_milli_utc timestamp, new_logical_milli_local timestamp, new_logical_micro_utc timestamp, new_logical_micro_local timestamp) STORED AS PARQUET LOCATION '${dir}/t';
CHECK SELECT count(*) FROM ${t} WHERE new_logical_milli_utc > TIMESTAMP '1971-01-01 00:00:00';
