-- Hive's Avro SerDe counts old days in the Julian calendar.
-- finding: LEGACY_CALENDAR
CREATE EXTERNAL TABLE ${t} (id INT, d DATE) STORED AS AVRO LOCATION '${dir}/t';
INSERT INTO ${t} VALUES (1, DATE '0001-01-01'), (2, DATE '2024-01-01');
