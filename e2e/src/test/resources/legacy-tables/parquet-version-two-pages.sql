-- Delta encodings, small row groups and bloom filters.
SET parquet.writer.version = v2;
SET parquet.block.size = 2048;
SET parquet.enable.dictionary = false;
SET parquet.bloom.filter.enabled = true;
SET parquet.bloom.filter.max.bytes = 1024;
CREATE EXTERNAL TABLE ${t} (id BIGINT, name STRING, ok BOOLEAN, n DECIMAL(25,2)) STORED AS PARQUET LOCATION '${dir}/t';
INSERT INTO ${t} SELECT id, concat('n', id), id % 2 = 0, id - 500 FROM range(0, 1500, 1, 1);
CHECK SELECT id FROM ${t} WHERE name = 'n1400' OR n = -3;
