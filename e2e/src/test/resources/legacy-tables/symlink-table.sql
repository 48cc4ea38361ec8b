-- The table's files list other files, as Delta Lake's manifests do.
-- outcome: refused
-- finding: SYMLINK_TABLE
CREATE EXTERNAL TABLE ${t} (id INT) STORED AS INPUTFORMAT 'org.apache.hadoop.hive.ql.io.SymlinkTextInputFormat'
  OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat' LOCATION '${dir}/t';
TRUTH SELECT 1;
