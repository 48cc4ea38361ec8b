-- Spark keeps TIMESTAMP_NTZ in ORC as a plain number, under placeholder columns in the entry.
CREATE TABLE ${t} (id INT, wall TIMESTAMP_NTZ, at TIMESTAMP) USING orc;
INSERT INTO ${t} VALUES (1, TIMESTAMP_NTZ '2024-03-31 02:30:00', TIMESTAMP '2024-01-01 10:00:00.000001');
