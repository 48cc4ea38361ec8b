-- The columns come from avro.schema.literal, which gained a field with a default after the first file.
CREATE EXTERNAL TABLE ${t} STORED AS AVRO LOCATION '${dir}/t'
  TBLPROPERTIES ('avro.schema.literal' = '{"type":"record","name":"r","fields":[{"name":"orderId","type":"long"}]}');
INSERT INTO ${t} VALUES (1);
HIVE ALTER TABLE ${t} SET TBLPROPERTIES ('avro.schema.literal' =
  '{"type":"record","name":"r","fields":[{"name":"orderId","type":"long"},{"name":"state","type":"string","default":"open"}]}');
TRUTH SELECT 1L AS orderid, 'open' AS state;
