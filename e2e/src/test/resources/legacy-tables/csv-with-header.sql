-- Quoted CSV with a header and a footer line, and Windows line ends. Hive skips those lines; Spark does not.
-- finding: FILE_FORMAT
SHELL mkdir t && printf 'id,name\r\n1,"Lovelace, Ada"\r\n2,"say ""hi"""\r\ntotal,2\r\n' > t/a.csv && printf 'id,name\n3,c\ntotal,1\n' | gzip > t/b.csv.gz;
CREATE EXTERNAL TABLE ${t} (id STRING, name STRING) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde' LOCATION '${dir}/t'
  TBLPROPERTIES ('skip.header.line.count' = '1', 'skip.footer.line.count' = '1');
TRUTH SELECT * FROM VALUES ('1', 'Lovelace, Ada'), ('2', 'say "hi"'), ('3', 'c') AS v(id, name);
