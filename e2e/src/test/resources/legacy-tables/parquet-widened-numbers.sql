-- INT became BIGINT, FLOAT became DOUBLE, and a decimal gained digits. Iceberg reads these in place.
-- outcome: no rewrite
INSERT OVERWRITE DIRECTORY '${dir}/t' USING parquet SELECT id AS n, CAST(id AS INT) % 3 AS i, CAST(id % 2 / 10 AS FLOAT) AS f, CAST(id % 5 AS DECIMAL(5,2)) AS d FROM range(0, 3000, 1, 1);
CREATE EXTERNAL TABLE ${t} (n BIGINT, i BIGINT, f DOUBLE, d DECIMAL(8,2)) STORED AS PARQUET LOCATION '${dir}/t';
TRUTH SELECT id AS n, id % 3 AS i, CAST(CAST(id % 2 / 10 AS FLOAT) AS DOUBLE) AS f, CAST(id % 5 AS DECIMAL(8,2)) AS d FROM range(3000);
CHECK SELECT count(*) FROM ${t} WHERE i = 2 AND d > 3 AND f > 0;
