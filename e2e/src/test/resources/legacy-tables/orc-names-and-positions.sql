-- Old files by position, and new ones by name in another letter case. A query for one column is the trap.
-- finding: COLUMN_MAPPING
INSERT OVERWRITE DIRECTORY '${dir}/t/p=1' USING orc SELECT 1L AS _col0, named_struct('zip', 'a') AS _col1;
INSERT OVERWRITE DIRECTORY '${dir}/t/p=2' USING orc SELECT named_struct('ZIP', 'b') AS ShipTo, 2L AS ID, 'x' AS note;
CREATE EXTERNAL TABLE ${t} (id BIGINT, shipto STRUCT<zip: STRING>, note STRING) PARTITIONED BY (p INT) STORED AS ORC LOCATION '${dir}/t';
MSCK REPAIR TABLE ${t};
CHECK SELECT p FROM ${t} WHERE id = 2 AND shipto.zip = 'b';
CHECK SELECT shipto FROM ${t};
CHECK SELECT p FROM ${t} WHERE note IS NULL;
