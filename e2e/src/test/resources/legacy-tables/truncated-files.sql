-- An upload broke off, in each format that has an end to miss.
-- outcome: refused
-- finding: UNREADABLE_FILE
CREATE EXTERNAL TABLE ${t} (id BIGINT) PARTITIONED BY (p INT) STORED AS AVRO LOCATION '${dir}/t';
INSERT INTO ${t} SELECT id, 1 FROM range(0, 100, 1, 1);
SHELL cd t/p=1 && rm .*.crc && truncate -s -20 part-*;
TRUTH SELECT 1;
