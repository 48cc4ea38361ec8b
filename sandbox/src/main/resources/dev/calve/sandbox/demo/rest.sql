CREATE DATABASE archive;
CREATE DATABASE marketing;
CREATE DATABASE warehouse;

INSERT OVERWRITE DIRECTORY '${dir}/sample-parquet' USING parquet
  SELECT id, pmod(hash(id), 1000) AS amount FROM range(0, 5000, 1, 1);
INSERT OVERWRITE DIRECTORY '${dir}/sample-text' USING csv
  SELECT id, pmod(hash(id), 1000) AS amount FROM range(0, 5000, 1, 1);

CREATE EXTERNAL TABLE warehouse.sensors (id BIGINT, amount INT) STORED AS PARQUET LOCATION '${dir}/sensors'
  TBLPROPERTIES ('calve.skip' = 'true');
