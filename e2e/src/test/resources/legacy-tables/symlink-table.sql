-- The table's files are a Delta table's manifests, which may be out of date.
-- outcome: refused
-- finding: SYMLINK_TABLE
CREATE EXTERNAL TABLE ${t} (id INT) STORED AS INPUTFORMAT 'org.apache.hadoop.hive.ql.io.SymlinkTextInputFormat'
  OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat' LOCATION '${dir}/delta/_symlink_format_manifest';
TRUTH SELECT 1;
