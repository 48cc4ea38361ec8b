-- Four writers' oddities in one table: a foreign id on a binary decimal, an enum, Thrift's lists and Arrow's.
SET spark.sql.parquet.enableVectorizedReader = false;
SHELL for f in byte_array_decimal enum ThriftSingleFieldGroupInList list_columns; do mkdir -p t/p=${f,,} && cp ${shared}/public-files/$f.parquet t/p=${f,,}/; done;
CREATE EXTERNAL TABLE ${t} (value decimal(4,2), species string, name string, single_element_groups array<struct<count:bigint>>, int64_list array<bigint>, utf8_list array<string>)
  PARTITIONED BY (p string) STORED AS PARQUET LOCATION '${dir}/t';
MSCK REPAIR TABLE ${t};
CHECK SELECT name FROM ${t} WHERE species = 'BEAR';
CHECK SELECT value FROM ${t} WHERE value > 20;
