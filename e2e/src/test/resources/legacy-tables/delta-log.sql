-- A Hive table was laid over a Delta Lake folder, whose log has removed some of the files.
-- outcome: refused
-- finding: OTHER_TABLE_FORMAT
CREATE EXTERNAL TABLE ${t} (id INT) STORED AS PARQUET LOCATION '${dir}/t';
INSERT INTO ${t} VALUES (1);
SHELL mkdir t/_delta_log && echo '{}' > t/_delta_log/00000000000000000000.json;
