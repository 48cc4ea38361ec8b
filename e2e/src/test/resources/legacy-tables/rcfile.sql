-- RCFile, compressed.
SET hive.exec.compress.output = true;
CREATE EXTERNAL TABLE ${t} (id BIGINT, name STRING, d DATE) STORED AS RCFILE LOCATION '${dir}/t';
INSERT INTO ${t} VALUES (1, 'a', DATE '2024-02-29'), (2, NULL, NULL);
