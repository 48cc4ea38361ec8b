CREATE DATABASE sales;
CREATE DATABASE finance;
CREATE DATABASE scratch;

CREATE EXTERNAL TABLE sales.orders (order_id BIGINT, customer_id INT, amount DECIMAL(12,2), placed_at TIMESTAMP)
  COMMENT 'One row for each order' PARTITIONED BY (dt STRING) STORED AS PARQUET LOCATION '${dir}/orders';
INSERT INTO sales.orders
  SELECT id, pmod(hash(id), 500), (pmod(hash(id, 1), 20000) + 199) / 100, placed_at, date_format(placed_at, 'yyyy-MM-dd')
  FROM (SELECT id, timestamp_seconds(1772409600 + id * 30) AS placed_at FROM range(20160));

CREATE TABLE sales.customers (customer_id INT, name STRING, country STRING) STORED AS ORC;
INSERT INTO sales.customers
  SELECT id, concat('Customer ', id), element_at(array('BR', 'DE', 'DE', 'JP', 'US', 'US', 'US'), CAST(id % 7 AS INT) + 1)
  FROM range(500);

CREATE EXTERNAL TABLE sales.returns (order_id BIGINT, reason STRING)
  ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' STORED AS TEXTFILE LOCATION '${dir}/returns';
INSERT INTO sales.returns SELECT id * 50, IF(id % 3 = 0, 'damaged', 'wrong size') FROM range(400);

INSERT OVERWRITE DIRECTORY '${dir}/ledger' USING parquet
  SELECT id AS entry_id, CAST(12.34 + id AS DECIMAL(10,2)) AS amount FROM range(0, 100, 1, 1);
CREATE EXTERNAL TABLE finance.ledger (entry_id BIGINT, amount DECIMAL(14,4)) STORED AS PARQUET LOCATION '${dir}/ledger';

CREATE TABLE scratch.notes (note STRING) STORED AS PARQUET;
