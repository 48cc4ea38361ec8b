-- TestOrcFile.testUnionAndTimestamp.orc, declared without its union column. Its timestamps have nanoseconds.
SHELL mkdir t && cp ${shared}/public-files/TestOrcFile.testUnionAndTimestamp.orc t/;
CREATE EXTERNAL TABLE ${t} (`time` timestamp, `decimal` decimal(38,18)) STORED AS ORC LOCATION '${dir}/t';
SET spark.sql.hive.convertMetastoreOrc = false;
