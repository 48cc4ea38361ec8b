-- Delimited text with nested types, old dates, padding, and a column that was added later.
CREATE EXTERNAL TABLE ${t} (a TINYINT, d DATE, at TIMESTAMP, n DECIMAL(9,3), b BINARY, ok BOOLEAN, l ARRAY<STRUCT<x: INT, y: STRING>>, m MAP<STRING, DOUBLE>)
  PARTITIONED BY (p INT) STORED AS TEXTFILE LOCATION '${dir}/t';
INSERT INTO ${t} VALUES (1, DATE '0001-01-01', TIMESTAMP '1500-03-01 10:00:00.5', 1.25, X'00FF', true, array(named_struct('x', 1, 'y', 'é')), map('k', 1.5), 1),
  (NULL, DATE '9999-12-31', TIMESTAMP '1969-12-31 23:59:59.999999', NULL, NULL, NULL, array(), map(), 1);
ALTER TABLE ${t} ADD COLUMNS (later STRING);
INSERT INTO ${t} VALUES (2, NULL, NULL, -0.001, NULL, false, NULL, NULL, 'new', 2);
